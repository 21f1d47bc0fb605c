// From a file to its grade.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grader/judge/judge.h"
#include "grader/run/machine.h"
#include "grader/run/prediction.h"
#include "grader/run/submission.h"
#include "grader/score/scoring.h"

namespace grader {

struct Assignment {
    const Spec& lab;
    std::string path;
    Rubric rubric;
    std::uint64_t seed = 0;
    std::string onlyCase{};  // empty for all of them
    std::string builds{};    // a folder that keeps each build for the next grade of the same file
    std::string gpu{};       // to predict times for, or empty
};

struct Grade {
    Assignment assignment;
    Machine machine;
    std::string compilerOutput{};
    Findings findings{};  // each once, from the smallest case that has it
    std::vector<Verdict> verdicts{};
    std::vector<PartScore> parts{};
    std::string pattern{};  // a likely cause, from which cases fail
    std::vector<std::string> notes{};
    std::vector<Prediction> predictions{};  // after a pass, one for each launch function

    // False when some case could not be run on any device at hand.
    [[nodiscard]] bool isComplete() const;
    // Nothing when that cannot be known.
    [[nodiscard]] std::optional<bool> passed() const;
    [[nodiscard]] double score() const;
    [[nodiscard]] double maxScore() const;
};

// For a lab whose device cannot be had.
Grade leaveUngraded(const Assignment& assignment, const std::string& reason);

// Throws Refusal.
Submission build(const Assignment& assignment, const Machine& machine);

Session sessionFor(const Submission& submission, const Assignment& assignment,
                   const Machine& machine);

// These throw Refusal.
Grade grade(const Assignment& assignment, const Machine& machine);
// The same in two steps, for a caller that keeps the built submission. No time is predicted.
void checkCase(const Assignment& assignment, const Machine& machine);
Grade grade(const Assignment& assignment, const Machine& machine, const Submission& submission);
// Runs the assignment's one case under a shell command, such as a debugger, and judges nothing.
void debug(const Assignment& assignment, const Machine& machine, const std::string& command);

}  // namespace grader
