#include "sim/report/reporter.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "sim/report/channel.h"
#include "sim/report/environment.h"
#include "sim/report/printing.h"
#include "sim/report/text.h"

namespace sim {

Reporter::Reporter() : owner_(getpid()), isSummary_(environment(channel::kSummaryVariable) == "1") {
    const std::string descriptor = environment(channel::kVariable);
    if (descriptor.empty()) {
        return;
    }
    channel_ = static_cast<int>(std::strtol(descriptor.c_str(), nullptr, 10));
    // The channel is this program's alone, not that of any it starts.
    fcntl(channel_, F_SETFD, FD_CLOEXEC);
    unsetenv(channel::kVariable);
    send(channel::kStart, "{}");
}

void Reporter::send(const char* word, const std::string& json) const {
    const std::string record = concat(word, " ", json, "\n");
    for (std::size_t sent = 0; channel_ >= 0 && sent < record.size();) {
        const ssize_t count = write(channel_, record.data() + sent, record.size() - sent);
        if (count < 0 && errno != EINTR) {
            return;
        }
        if (count > 0) {
            sent += static_cast<std::size_t>(count);
        }
    }
}

void Reporter::noteSampling() {
    if (!std::exchange(isSampled_, true)) {
        send(channel::kSampled, "{}");
    }
}

void Reporter::noteMisledHost() {
    isHostMisled_ = true;
    send(channel::kMisled, "{}");
}

void Reporter::report(const Finding& finding) {
    const bool isOfHost = finding.kernel.empty() || finding.kind == Kind::kInvalidLaunch;
    if (isHostMisled_ && isOfHost && finding.kind != Kind::kRace &&
        finding.kind != Kind::kUnsupported) {
        if (finding.kind != Kind::kLeak && !std::exchange(hasWithheld_, true)) {
            const std::string note = concat(
                "Sampling: the host's code goes wrong",
                finding.where.line > 0 ? " at " + finding.where.brief() : "",
                ", perhaps only because of the values that it has read. A whole run would tell.\n");
            std::fputs(note.c_str(), stderr);
        }
        return;
    }
    if (onFinding) {
        onFinding(finding);
    }
    // Without a line to tell them apart, findings are the same only if they read the same.
    if (!shown_
             .emplace(finding.kind, finding.severity, finding.where,
                      finding.where.line > 0 ? "" : finding.what)
             .second) {
        return;
    }
    const char* word = channel::kWarning;
    if (finding.severity == Severity::kError) {
        word = channel::kError;
        ++errors_;
    } else if (finding.kind == Kind::kUnsupported) {
        word = channel::kUnsupported;
        ++unsupported_;
    }
    send(word, channel::toJson(finding));
    if (!isSummary_) {
        print(finding);
    }
}

void Reporter::report(const Profile& launch) {
    profiles_[launch.name()] += launch;
    if (channel_ >= 0 && !isSummary_) {
        send(channel::kLaunch, channel::toJson(launch).str());
    }
}

void Reporter::reportPrediction(const JsonObject& program, const std::string& text) {
    send(channel::kPrediction, program.str());
    if (!isSummary_ && errors_ == 0 && !text.empty()) {
        printPrediction(text);
    }
}

void Reporter::reportUse() {
    if (!std::exchange(isUsed_, true) && !isSummary_) {
        send(channel::kUse, "{}");
    }
}

void Reporter::reportOperation(const JsonObject& operation) {
    constexpr int kMostOperations = 4096;
    send(channel::kOperation, operation.str());
    reportsOperations = ++operations_ < kMostOperations;
}

void Reporter::summarize() {
    const std::map<std::string, Profile> profiles = std::exchange(profiles_, {});
    std::vector<const Profile*> advised;
    for (const auto& [kernel, profile] : profiles) {
        if (isSummary_) {
            send(channel::kLaunch, channel::toJson(profile).str());
            continue;
        }
        if (environment("LAB_SIM_COUNTERS") == "1") {
            printCounters(profile);
        }
        // Speed can wait until it is right.
        if (errors_ == 0) {
            printPrediction(profile);
            advised.push_back(&profile);
        }
    }
    printAdvice(advised);
}

void Reporter::close() {
    if (getpid() == owner_) {
        send(channel::kEnd, "{}");
    }
}

}  // namespace sim
