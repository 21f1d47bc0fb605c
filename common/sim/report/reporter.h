// Tells the student, on stderr, and whatever started the program, through the channel.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "sim/report/finding.h"
#include "sim/report/json.h"
#include "sim/report/profile.h"

namespace sim {

class Reporter {
public:
    Reporter();

    std::function<void(const Finding&)> onFinding;  // hears of repeats too
    bool reportsOperations = false;

    // A finding of one kind at one line is shown once, however many launches repeat it.
    void report(const Finding& finding);
    void report(const Profile& launch);
    // The predicted time of the whole program, for the pipe and in words.
    void reportPrediction(const JsonObject& program, const std::string& text);
    // The program has called the runtime. Only the first time is sent.
    void reportUse();
    // Only the first few thousand are sent.
    void reportOperation(const JsonObject& operation);

    // For a sampled run. Once the host is misled, a mistake in its calls or a crash of its code may
    // be due to that, and is not reported.
    void noteSampling();
    void noteMisledHost();
    [[nodiscard]] bool isHostMisled() const { return isHostMisled_; }

    // Shows the advice, and with LAB_SIM_COUNTERS=1 the counters, of the launches so far.
    void summarize();
    // Ends the report, which otherwise counts as cut short.
    void close();

    // Whether it only sends, as under the grader, and prints nothing.
    [[nodiscard]] bool isSilent() const { return isSummary_; }
    [[nodiscard]] std::size_t findings() const { return shown_.size(); }
    [[nodiscard]] int errors() const { return errors_; }
    [[nodiscard]] int unsupported() const { return unsupported_; }

private:
    void send(const char* word, const std::string& json) const;

    int channel_ = -1;
    int owner_ = 0;  // A forked child has the same pipe, and must not end the report.
    bool isSummary_ = false;
    bool isUsed_ = false;
    bool isSampled_ = false;
    bool isHostMisled_ = false;
    bool hasWithheld_ = false;
    int operations_ = 0;
    int errors_ = 0;
    int unsupported_ = 0;
    std::set<std::tuple<Kind, Severity, SourceLine, std::string>> shown_;
    std::map<std::string, Profile> profiles_;
};

}  // namespace sim
