// Runs a CUDA submission's cases: all of them on the simulator, and then on a GPU if there is one.
#pragma once

#include <string>
#include <vector>

#include "grader/judge.h"

namespace grader {

struct Trial {
    const Lab& lab;
    std::uint64_t seed;
    Session session;  // its device is the best that there is

    std::vector<Verdict> verdicts{};   // in the order of the cases
    std::vector<std::string> notes{};  // on what was not checked

    // The smallest cases must come first.
    void run(const std::vector<Case>& cases);
    // On a GPU, the sizes that overflow an int. What fails there is only a warning.
    Findings runOverflows(const std::vector<Case>& cases);

private:
    void runEachAlone(Device device, const std::vector<std::size_t>& chosen);
    void runOnGpu();
    void sanitizeCases(const std::vector<std::size_t>& chosen);
    void checkKernelsDidIt(const std::string& function);
};

}  // namespace grader
