// What the simulator sends from inside the program, gathered from the pipe.
#pragma once

#include <string>
#include <vector>

#include "sim/report/finding.h"

namespace sim::run {

struct Report {
    std::vector<std::string> findings;  // JSON objects
    std::vector<std::string> launches;
    std::string prediction;  // of the whole program, if a GPU is named
    std::size_t errors = 0;
    bool hasUnsupported = false;
    bool hasStarted = false;
    bool isUsed = false;  // the program called the runtime
    bool hasLaunched = false;
    bool hasEnded = false;
    bool isSampled = false;
    bool isHostMisled = false;  // by values that sampling has spoiled

    // Prints and counts a finding of simrun's own.
    void add(const Finding& finding);
    // `status` is the one that waitpid gave.
    void addCrash(int status);

    [[nodiscard]] std::string json() const;
    // The last words of a run.
    [[nodiscard]] std::string summary() const;
};

// Reads until the program has closed the pipe.
Report readReport(int channel, bool keepsLaunches);

}  // namespace sim::run
