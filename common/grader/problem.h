// One case's inputs, its right answer, and how far from that a correct submission can be.
#pragma once

#include "grader/lab.h"

namespace grader {

// Exact inputs keep every partial sum within float's whole numbers up to this many terms.
inline constexpr std::size_t kMaxTerms = std::size_t{1} << 21;

struct Problem {
    // Each round of one case has other inputs.
    Problem(const Lab& ofLab, const Case& ofCase, std::uint64_t seed, int round = 0);

    const Lab& lab;
    Case of;
    Sizes sizes;  // of what is held here: the tail, if the case has one
    Shape output;
    Inputs inputs;
    float poison = 0;  // what the output holds on entry
    std::vector<double> gold;
    std::vector<double> magnitudes;  // gold of the inputs' absolute values

    [[nodiscard]] double allowedError(std::size_t i) const;
    // Never for a NaN.
    [[nodiscard]] bool isNear(std::size_t i, double value, double expected) const;
    [[nodiscard]] bool isPoison(float value) const;
};

// The terms of all the elements of the output.
std::uint64_t workOf(const Lab& lab, const Sizes& sizes);

}  // namespace grader
