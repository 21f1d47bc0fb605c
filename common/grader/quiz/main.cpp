// Gathers what `make quiz` asks about. It has the grader's parts and scores nothing. It is a
// program of its own, so that a first grade does not wait for it to compile.
//
// Its one argument is a JSON file with "step", "lab", "rubric", "file", "gpu", "sandbox", "builds",
// "draw" and "folder". The case is drawn from "draw", and the step leaves result.json in the
// folder:
//
//   trace    runs the case, leaves trace.jsonl, and predicts the case for its occupancy
//   source   runs it on other inputs as nvcc -G builds it, with an instruction for each access in
//            the source, and leaves trace.jsonl
//   time     predicts a case of a GPU's size
//   grade    says whether the file passes every case
#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "grader/describe/predicted_cases.h"
#include "grader/predict.h"
#include "grader/report/json_report.h"
#include "runtime/exit_status.h"
#include "sim/exec/device.h"

namespace grader {
namespace {

constexpr double kSecondsToPredictInQuiz = 10;

// Enough for several blocks, and few enough for arithmetic on paper. A size that is small anyway,
// such as a radius, keeps its range.
int drawSize(const Size& size, int profiled, Random& random) {
    constexpr int kSmall = 8;
    constexpr int kLargest = 6000;
    const int most = std::clamp(profiled <= kSmall ? profiled : std::min(profiled / 2, kLargest),
                                size.least, size.most);
    const int least = std::max(size.least, (most + 2) / 3);
    return least + static_cast<int>(random() % (most - least + 1));
}

// `large` at sizes of the quiz's own, or at the profiled ones if the lab cannot make such inputs.
Case drawCase(const Spec& lab, const Case& large, Random& random) {
    const Sizes& profiled =
        lab.profiled.empty() ? lab.parts.at(0).cases.back().sizes : lab.profiled;
    Case drawn = large;
    for (std::size_t i = 0; i < drawn.sizes.size(); ++i) {
        drawn.sizes[i] = drawSize(lab.sizes[i], profiled[i], random);
    }
    try {
        problemsOf(lab, drawn, 0);
    } catch (const std::exception&) {
        drawn.sizes = profiled;
    }
    return drawn;
}

nlohmann::json firstErrorOf(const Findings& findings) {
    for (const Finding& finding : findings) {
        if (finding.isError || finding.kind == "unsupported") {
            return {{"kind", finding.kind}, {"line", finding.line}, {"message", finding.message}};
        }
    }
    return nullptr;
}

nlohmann::json traceCase(Session session, const Spec& lab, const Case& of, std::uint64_t seed,
                         const std::filesystem::path& trace) {
    const Reaper reaper;
    session.trace = session.log = trace;
    std::ofstream(trace).close();
    const Verdict verdict = runCase(session, lab, of, seed);
    nlohmann::json buffers = nlohmann::json::array();
    for (const Buffer& buffer : lab.buffers) {
        buffers.push_back({{"name", buffer.name},
                           {"bytes", buffer.bytes(of.sizes)},
                           {"width", buffer.isMatrix ? buffer.shape(of.sizes).width : 0},
                           {"element_bytes", buffer.type.bytes()}});
    }
    return {{"title", lab.title},
            {"function", lab.functionOf(of)},
            {"sizes", lab.describe(of.sizes)},
            {"buffers", buffers},
            {"multiprocessors", sim::device::kMultiprocessors},
            {"passed", verdict.state == Verdict::kPassed},
            {"nothing_written", verdict.isNothingWritten},
            {"error", firstErrorOf(verdict.findings)}};
}

nlohmann::json takeQuizStep(const Assignment& assignment, const Machine& machine,
                            const nlohmann::json& request) {
    const Spec& lab = assignment.lab;
    const std::string step = request.at("step");
    const bool isOfSource = step == "source";
    const Submission submission(lab, assignment.path, machine.tools, machine.sandbox,
                                assignment.rubric.allowsLibraries,
                                isOfSource ? "" : assignment.builds, isOfSource ? "-G" : "");
    if (!submission.compileErrors().empty()) {
        return {{"built", false}, {"error", firstErrorOf(submission.compileErrors())}};
    }
    nlohmann::json result{{"built", true}};
    if (step == "grade") {
        result["passed"] = grade(assignment, machine, submission).passed() == true;
        return result;
    }
    Random random(request.at("draw").get<std::uint32_t>());
    const std::vector<Case> firsts = firstPredictedCases(lab);
    const Case& large = firsts.at(random() % firsts.size());
    const auto predictionAt = [&](const Case& of) {
        const std::string report = predictionsReport(
            lab, predict(assignment, machine, submission, {of}, kSecondsToPredictInQuiz));
        return nlohmann::json::parse(report).at("predictions")[0];
    };
    if (step == "time") {
        result["prediction"] = predictionAt(large);
        return result;
    }
    const Case drawn = drawCase(lab, large, random);
    result.update(traceCase(sessionFor(submission, assignment, machine), lab, drawn,
                            isOfSource ? 2 : 1,
                            request.at("folder").get<std::string>() + "/trace.jsonl"));
    if (!isOfSource && result["passed"] == true) {
        result["prediction"] = predictionAt(drawn);
    }
    return result;
}

void answer(const nlohmann::json& request) {
    const auto found = specs().find(request.at("lab").get<int>());
    if (found == specs().end()) {
        throw Refusal(fmt::format("No spec.cpp sets lab.number = {}.", request.at("lab").dump()));
    }
    const Spec& lab = found->second;
    const Assignment assignment{lab,
                                request.at("file"),
                                readRubric(request.at("rubric"), lab),
                                request.at("draw"),
                                "",
                                request.at("builds"),
                                request.at("gpu")};
    setenv("LAB_DEVICE", "sim", 1);  // A GPU leaves no trace.
    const std::optional<Sandbox> sandbox = readSandbox(request.at("sandbox"));
    const Machine machine = findMachine(Api::kCuda, sandbox ? &*sandbox : nullptr);
    // What the compiler says of a line may be in any encoding.
    const std::string result = takeQuizStep(assignment, machine, request)
                                   .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    const std::string path = request.at("folder").get<std::string>() + "/result.json";
    if (!(std::ofstream(path) << result << std::flush)) {
        throw Refusal(fmt::format("Could not write {}.", path));
    }
}

}  // namespace
}  // namespace grader

int main(int argc, char** argv) try {
    if (argc != 2) {
        throw grader::Refusal("Usage: quiz-grader REQUEST");
    }
    grader::answer(nlohmann::json::parse(std::ifstream(argv[1])));
    return course::kExitPassed;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return course::kExitRefused;
}
