#include "sim/run/report.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "sim/report/channel.h"
#include "sim/report/json.h"
#include "sim/report/printing.h"
#include "sim/report/text.h"
#include "sim/run/driver/driver.h"
#include "sim/run/escapes.h"

namespace sim::run {
namespace {

void addRecord(Report& report, const std::string& word, const std::string& json) {
    if (word == kDriverRecord) {
        report.add(driverFinding(json));
        return;
    }
    report.isUsed = report.isUsed || word == channel::kUse;
    report.hasStarted = report.hasStarted || word == channel::kStart;
    report.isSampled = report.isSampled || word == channel::kSampled;
    report.isHostMisled = report.isHostMisled || word == channel::kMisled;
    report.hasEnded = word == channel::kEnd;
    report.hasUnsupported = report.hasUnsupported || word == channel::kUnsupported;
    if (word == channel::kLaunch) {
        report.hasLaunched = true;
        report.launches.push_back(json);
    }
    if (word == channel::kPrediction) {
        report.prediction = json;
    }
    if (word == channel::kError) {
        ++report.errors;
    }
    if (word == channel::kError || word == channel::kWarning || word == channel::kUnsupported) {
        report.findings.push_back(json);
    }
}

}  // namespace

Report readReport(int channel, bool keepsLaunches) {
    Report report;
    std::string text;
    std::array<char, 1 << 16> buffer{};
    for (ssize_t count = 0; (count = read(channel, buffer.data(), buffer.size())) > 0;) {
        text.append(buffer.data(), static_cast<std::size_t>(count));
        std::size_t start = 0;
        for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos;
             start = end + 1) {
            const std::size_t space = std::min(text.find(' ', start), end);
            addRecord(report, text.substr(start, space - start),
                      text.substr(space + 1, end - space - 1));
        }
        text.erase(0, start);
        if (!keepsLaunches) {
            report.launches.clear();
        }
    }
    return report;
}

void Report::add(const Finding& finding) {
    print(finding);
    findings.push_back(channel::toJson(finding));
    errors += finding.severity == Severity::kError ? 1 : 0;
    hasUnsupported = hasUnsupported || finding.kind == Kind::kUnsupported;
}

void Report::addCrash(int status) {
    add({Kind::kCrash,
         Severity::kError,
         {},
         WIFSIGNALED(status)
             ? concat("The program is ended by a signal: ", strsignal(WTERMSIG(status)), ".")
             : "The program leaves without the usual exit, so the simulator's report is cut short.",
         "Fix what is reported above, if anything; otherwise run it under gdb."});
}

std::string Report::json() const {
    JsonObject object;
    object.number("format", 1);
    if (isSampled) {
        object.flag("sampled", true);
    }
    object.array("findings", findings).array("launches", launches);
    if (!prediction.empty()) {
        object.add("prediction", prediction);
    }
    return object.str();
}

std::string Report::summary() const {
    if (!isUsed) {
        return "Nothing was simulated, so nothing was checked.";
    }
    if (hasUnsupported && !hasLaunched && errors == 0) {
        return "No kernel was simulated, since part of the program is unsupported.";
    }
    const char* caveat = "";
    if (hasUnsupported) {
        caveat = "Part of the program is unsupported, so the run does not pass.\n";
    } else if (!hasLaunched && errors == 0) {
        caveat = "The program launched no kernel, so only its calls of the runtime were checked.\n";
    }
    const char* sampling =
        isSampled ? "This run was sampled: its values, and the program's own verdict on them, are "
                    "not to be trusted, and the work that was skipped is not checked.\n"
                  : "";
    return concat(sampling, caveat,
                  "Ran on the simulator, whose times are not a GPU's: ", counted(errors, "error"),
                  ", ", counted(findings.size() - errors, "warning"), ".");
}

}  // namespace sim::run
