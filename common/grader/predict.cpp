#include "grader/predict.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "bench/sizes.h"
#include "runtime/timing_model.h"

namespace grader {
namespace {

// The simulator then runs whichever PTX the named GPU would.
constexpr const char* kHopperCode = "-gencode=arch=compute_90a,code=compute_90a";

// Whether the file, or one that it includes in quotes, compares __CUDA_ARCH__ with 900.
bool hasHopperCode(const std::filesystem::path& path, std::set<std::filesystem::path>& seen) {
    if (!is_regular_file(path) || !seen.insert(canonical(path)).second) {
        return false;
    }
    const std::string include = "#include \"";
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.find("900", line.find("__CUDA_ARCH__")) != std::string::npos) {
            return true;
        }
        if (line.rfind(include, 0) == 0) {
            line.erase(0, include.size());
            if (hasHopperCode(path.parent_path() / line.substr(0, line.find('"')), seen)) {
                return true;
            }
        }
    }
    return false;
}

std::string whyNoPrediction(const Spec& lab, const Submission& built) {
    if (lab.api != Api::kCuda) {
        return "The simulator runs CUDA, and this lab is in OpenCL.";
    }
    if (built.library()) {
        return built.library()->name + " is compiled already, so the simulator cannot see into it.";
    }
    if (!built.compileErrors().empty()) {
        return "It does not compile: " + built.compileErrors().front().message;
    }
    return "";
}

}  // namespace

std::vector<Prediction> predict(const Assignment& assignment, const Machine& machine,
                                const Submission& submission, const std::vector<Case>& cases,
                                double seconds) {
    const Spec& lab = assignment.lab;
    if (assignment.gpu.empty()) {
        return {};
    }
    std::string whyNot = whyNoPrediction(lab, submission);
    std::optional<Submission> forHopper;
    try {
        if (std::set<std::filesystem::path> seen;
            whyNot.empty() && !submission.isForHopper() && hasHopperCode(assignment.path, seen)) {
            forHopper.emplace(lab, assignment.path, machine.tools, machine.sandbox, false, "",
                              kHopperCode);
            whyNot = whyNoPrediction(lab, *forHopper);
        }
    } catch (const std::exception& error) {
        whyNot = error.what();
    }
    Session session = sessionFor(forHopper ? *forHopper : submission, assignment, machine);
    if (whyNot.empty()) {
        course::buildTimingModel(session.simulator);
    }
    const Reaper reaper;
    session.device = Device::kSimulator;
    session.seconds = seconds;
    std::vector<Prediction> predictions;
    predictions.reserve(cases.size());
    for (const Case& each : cases) {
        predictions.push_back(whyNot.empty() ? predictCall(session, lab, each, assignment.gpu)
                                             : Prediction{each, assignment.gpu, whyNot});
        for (Finding& advice : predictions.back().advice) {
            const bool isOwn = std::filesystem::path(assignment.path).filename() == advice.file;
            advice.source = isOwn ? submission.line(advice.line) : "";
        }
    }
    return predictions;
}

std::vector<Case> casesAtSizes(const Spec& lab, const std::string& sizes) {
    constexpr double kMostGeneratedBytes = 1 << 30;
    std::vector<Case> cases;
    std::vector<course::SideRange> ranges;
    ranges.reserve(lab.sizes.size());
    for (const Size& size : lab.sizes) {
        ranges.push_back({size.least, size.most});
    }
    for (const Sizes& sides : course::parseSizes(sizes, lab.sizeNames(), ranges)) {
        double bytes = 0;
        for (const Buffer* input : lab.inputs()) {
            const Shape shape = input->shape(sides);
            bytes += 1.0 * shape.height * shape.width * input->type.bytes();
        }
        if (bytes > kMostGeneratedBytes && !lab.isSpeedIndependentOfValues) {
            throw Refusal(
                fmt::format("SIZES= has {}, whose inputs are over 1 GiB. With no GPU, "
                            "this lab needs a smaller size.",
                            sizesText(sides)));
        }
        for (Case& each : firstPredictedCases(lab)) {
            each.sizes = sides;
            cases.push_back(each);
        }
    }
    return cases;
}

}  // namespace grader
