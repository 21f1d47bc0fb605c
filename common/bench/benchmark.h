// What a lab tells the benchmark about itself, in its bench.cpp.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/comparison.h"

namespace course {

struct Accuracy {
    Comparison comparison;
    double l1Error = 0;
};

// One size of a lab's task, with its buffers on the device.
class Problem {
public:
    Problem() = default;
    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;
    virtual ~Problem() = default;

    virtual std::string size() const = 0;

    // The work of one run, such that work a second is in the benchmark's unit.
    virtual double work() const = 0;

    // Both only queue the work. `launch` is the function that Benchmark::launchSymbol names.
    virtual void run(void* launch) = 0;
    virtual void runPeer() = 0;

    // Both fill the same buffers, so that a result kept from the warm-up fails the check.
    // The second also poisons the output.
    virtual void loadWarmUpInputs() = 0;
    virtual void loadCheckedInputs() = 0;

    // Compares the output with gold for the checked inputs.
    virtual Accuracy accuracy() const = 0;
};

struct Benchmark {
    int lab = 0;
    std::string title;
    std::string unit;
    std::string peer;
    std::string peerVersion;
    std::string launchSymbol;  // The linker's name for the function that submissions define.
    std::vector<std::unique_ptr<Problem>> problems;
};

// Each lab defines this.
Benchmark makeBenchmark();

}  // namespace course
