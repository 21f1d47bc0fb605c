// Runs a CUDA submission's cases: all of them on the simulator, and then on a GPU if there is one.
//
// The simulator decides every case that it can run, so that a grade is the same on every machine.
// What only the GPU finds wrong is a warning.
#pragma once

#include <string>
#include <vector>

#include "grader/judge/judge.h"
#include "grader/run/submission.h"

namespace grader {

struct Trial {
    const Spec& lab;
    const Submission& submission;
    std::uint64_t seed;
    Session session;  // its device is the best that there is
    bool allowsLibraries = false;

    std::vector<Verdict> verdicts{};   // in the order of the cases
    std::vector<std::string> notes{};  // on what was not checked

    // The smallest cases must come first.
    void run(const std::vector<Case>& cases);
    // On a GPU, the sizes that overflow an int. What fails there is only a warning.
    Findings runOverflows(const std::vector<Case>& cases);
    // With a bound on each case's instructions, and under one of the simulator's experiments.
    [[nodiscard]] std::vector<Verdict> simulate(const std::vector<Case>& cases,
                                                const char* experiment = "") const;

private:
    [[nodiscard]] std::vector<Verdict> runEach(const Session& on,
                                               const std::vector<Case>& cases) const;
    [[nodiscard]] std::vector<Case> casesAt(const std::vector<std::size_t>& chosen) const;
    void finishSlowCases();
    void runIfNeeded(const Case& of);
    void runOnGpu();
    void sanitizeCases(const std::vector<std::size_t>& chosen);
};

}  // namespace grader
