// The frame that every ./lab<N> shares: options, the device, the banner, errors and the verdict.
#pragma once

#include "runtime/arguments.h"
#include "runtime/platform.h"

namespace course {

struct LabInfo {
    int number;
    const char* title;
    const char* usage;
    std::vector<Option> options{};
};

// What is particular to one lab. runLab calls these in order.
class LabProgram {
public:
    virtual ~LabProgram() = default;

    // Throws a UsageError for bad arguments. No device is chosen yet, and the program may start
    // again after this, so it must not print, read files or call CUDA.
    virtual void readArguments(const Arguments& arguments) = 0;

    // Runs the submission, prints the results, and returns whether they match gold.
    virtual bool run() = 0;

    // Called just before the verdict is printed. `passed` takes in the simulator's findings too.
    virtual void finish(bool /*passed*/) {}
};

// Returns the exit status, for main to return.
int runLab(const LabInfo& info, LabProgram& program, int argc, char** argv,
           Platform& platform = cudaPlatform());

}  // namespace course
