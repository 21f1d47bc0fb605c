// The cases, of a GPU's size, whose times are predicted.
#pragma once

#include "grader/describe/spec.h"

namespace spec {

// The spec's, or else one that is grown from the profiled sizes.
std::vector<Case> predictedCases(const Spec& lab);

// The first of those for each launch function.
std::vector<Case> firstPredictedCases(const Spec& lab);

}  // namespace spec
