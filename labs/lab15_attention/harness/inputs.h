// The queries, keys and values of lab 15's cases.
#pragma once

#include "gold.h"
#include "grader/describe/spec.h"

namespace lab15 {

// The variants are "far", "farther", "rising", "falling" and "scaled".
spec::Arrays generate(const spec::Question& question, spec::Random& random);

// The scores of "farther" are exact, so their size must not widen the tolerance.
inline bool hasExactScores(const std::string& variant) {
    return variant == "farther";
}

inline Inputs inputsIn(const spec::Arrays& arrays, const spec::Sizes& sizes) {
    return {arrays[0].floats(), arrays[1].floats(), arrays[2].floats(),
            static_cast<std::size_t>(sizes[1])};
}

}  // namespace lab15
