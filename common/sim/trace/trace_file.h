// The file that LAB_SIM_TRACE names, from which `make show` draws. Each line is a JSON object.
#pragma once

#include <cstdint>
#include <cstdio>
#include <set>
#include <string>
#include <tuple>

#include "sim/report/profile.h"
#include "sim/trace/launch_log.h"

namespace sim {

class TraceFile {
public:
    // Ends the program if the file cannot be made. One that holds anything is never replaced.
    TraceFile();

    [[nodiscard]] bool isOn() const { return file_ != nullptr; }

    // The log is written for each kernel's first launch, and for one that makes a new mistake.
    void add(const Profile& profile, LaunchLog& log, bool hasNewFinding);
    // Writes a finding if it is a race, and the first of its severity at its line.
    void add(const Finding& finding);
    // Forgets all that came before.
    void restart();

private:
    void write(const JsonObject& record);

    std::FILE* file_ = nullptr;  // open until the program ends
    std::uint64_t launches_ = 0;
    unsigned logs_ = 0;
    std::set<std::string> kernels_;
    std::set<std::tuple<Severity, SourceLine>> races_;
};

}  // namespace sim
