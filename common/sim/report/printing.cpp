#include "sim/report/printing.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "sim/report/advice.h"
#include "sim/report/environment.h"
#include "sim/report/text.h"

namespace sim {
namespace {

std::string styled(const std::string& text, const char* style) {
    const bool hasColour = isatty(STDERR_FILENO) != 0 && environment("NO_COLOR").empty();
    return hasColour ? concat("\033[", style, "m", text, "\033[0m") : text;
}

// Relative, if the file lies under the working directory.
std::string placeOf(const SourceLine& line) {
    if (line.line == 0) {
        return "simulator";
    }
    std::error_code ignored;
    const std::string here = std::filesystem::current_path(ignored).string() + "/";
    return concat(line.file.substr(line.file.rfind(here, 0) == 0 ? here.size() : 0), ":",
                  line.line);
}

std::string excerpt(const SourceLine& line) {
    constexpr std::size_t kNumberWidth = 6;
    const std::string text = line.text();
    const std::string number = concat(line.line);
    if (text.empty() || number.size() > kNumberWidth) {
        return "";
    }
    return concat(std::string(kNumberWidth - number.size(), ' '), number, " | ", text, "\n");
}

std::string wrapped(const std::string& text) {
    constexpr std::size_t kWidth = 94;
    std::string lines;
    for (std::size_t start = 0; start < text.size();) {
        std::size_t end =
            text.size() - start <= kWidth ? text.size() : text.rfind(' ', start + kWidth);
        if (end == std::string::npos || end <= start) {
            end = std::min(text.find(' ', start), text.size());
        }
        lines += concat("    ", text.substr(start, end - start), "\n");
        start = end + 1;
    }
    return lines;
}

std::string padded(const std::string& text, std::size_t width) {
    return std::string(width - std::min(width, text.size()), ' ') + text;
}

std::string registersOf(const Profile& profile) {
    if (!profile.registers) {
        return profile.whyNoRegisters.empty() ? "" : "    Its registers are unknown.\n";
    }
    const auto [count, stores, loads] = *profile.registers;
    return concat("    It uses ", count, " registers a thread, with ",
                  stores + loads == 0 ? "no spills"
                                      : concat(stores, " bytes of spill stores and ", loads,
                                               " bytes of spill loads"),
                  ".\n");
}

std::string tableOf(const Profile& profile) {
    constexpr std::size_t kWidth = 11;
    constexpr std::size_t kColumns = 7;
    constexpr std::array<const char*, kColumns> kHeadings{
        "requests", "sectors", "conflicts", "divergent", "barriers", "atomics", "FLOPs"};
    const auto row = [](const Counters& c, const std::string& label) {
        const std::array<std::uint64_t, kColumns> values{
            c.globalLoads.requests + c.globalStores.requests,
            c.globalLoads.sectors + c.globalStores.sectors,
            c.sharedLoads.conflicts + c.sharedStores.conflicts,
            c.divergentBranches,
            c.barriers,
            c.globalAtomics + c.sharedAtomics,
            c.flops};
        std::string text;
        for (const std::uint64_t value : values) {
            text += " " + padded(value == 0 ? "-" : concat(value), kWidth - 1);
        }
        return values == decltype(values){} ? "" : concat(text, "  ", label, "\n");
    };
    std::string text = concat("Counters of ", profile.name(), ", over ", profile.launches,
                              profile.launches == 1 ? " launch" : " launches", ":\n");
    for (const char* heading : kHeadings) {
        text += padded(heading, kWidth);
    }
    text += "\n";
    for (const auto& [line, counters] : profile.lines) {
        text += row(counters, line.brief());
    }
    return text + row(profile.total(), "in all") + registersOf(profile);
}

// What the program has printed so far comes first, also when both go to one file.
void show(const std::string& text) {
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
}

}  // namespace

void print(const Finding& finding) {
    const bool isError = finding.severity == Severity::kError;
    const std::string& kernel = finding.instance.empty() ? finding.kernel : finding.instance;
    show(concat(styled(placeOf(finding.where) + ":", "1"), " ",
                styled(concat(nameOf(finding.severity), ":"), isError ? "1;31" : "1;35"), " ",
                nameOf(finding.kind), kernel.empty() ? "" : " in " + kernel, "\n",
                excerpt(finding.where), finding.other ? excerpt(*finding.other) : "",
                wrapped(finding.whatHappened()), wrapped(finding.advice)));
}

void printNote(const std::string& text) {
    show(concat(styled("simulator:", "1"), " ", styled("note:", "1;36"), "\n", wrapped(text)));
}

void printAdvice(const std::vector<const Profile*>& kernels) {
    for (const auto& [kernel, advice] : rankAdvice(kernels)) {
        show(concat(styled(placeOf(advice.where) + ":", "1"), " ", styled("advice:", "1;36"),
                    " speed of ", kernel, "\n", excerpt(advice.where), wrapped(advice.text)));
    }
}

void printPrediction(const std::string& text) {
    show(concat(styled("simulator:", "1"), " ", styled("predicted:", "1;32"),
                " the whole program\n", wrapped(text)));
}

void printPrediction(const Profile& profile) {
    if (!profile.prediction) {
        return;
    }
    const Prediction& prediction = *profile.prediction;
    const auto percent = [](double share) { return concat(std::lround(100 * share), "%"); };
    std::string text = wrapped(concat("It cannot be predicted. ", prediction.unavailable));
    if (prediction.unavailable.empty()) {
        const std::string launches =
            prediction.launches > 1 ? concat(prediction.launches, " launches take ") : "";
        text = wrapped(concat(launches, prediction.headline(), "."));
        text += wrapped(concat(
            "Occupancy is ", percent(prediction.occupancy), ", capped by ",
            prediction.occupancyLimit == "shared" ? "shared memory" : prediction.occupancyLimit,
            ", and ", percent(prediction.achievedOccupancy), " is achieved. Hit rates are ",
            percent(prediction.l1HitRate), " in L1 and ", percent(prediction.l2HitRate),
            " in L2."));
    }
    show(concat(styled("simulator:", "1"), " ", styled("predicted:", "1;32"), " ", profile.name(),
                " on ", prediction.gpu, prediction.isSampled ? ", from a sample" : "", "\n", text));
}

void printCounters(const Profile& profile) {
    show(tableOf(profile));
}

}  // namespace sim
