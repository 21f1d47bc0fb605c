// The usual efficiency parts, and what a lab needs to make its own.
#pragma once

#include "grader/describe/spec.h"

namespace spec {

// Counters by their names in the simulator's JSON, each with a weight.
using Weights = std::map<std::string, double>;

// The weighted sum of the counters, for each of something. Its advice names the costliest line.
Measure costPer(const Weights& weights, std::function<double(const Run&)> per,
                const std::string& unit, const std::string& advice);

Part parallelism();
Part coalescing(const std::string& advice =
                    "Let neighbouring threads of a warp use neighbouring elements, in blocks of "
                    "whole warps.");
Part bankConflicts();
Part fewAtomics();    // for each element of the first buffer
Part reuseOfLoads();  // of floats, for each value of the output

// Below this, one thread has over a quarter of the work, and the submission is serial.
inline constexpr double kLeastParallelism = 4;

// Work over span. The work counts only up to that of `passes` plain loops on a CPU, so that
// threads which all repeat one another add nothing.
double threadParallelism(const Run& run, int passes = 1);

}  // namespace spec
