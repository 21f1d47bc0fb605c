// A prediction in words.
#pragma once

#include <string>
#include <vector>

#include "grader/run/prediction.h"

namespace grader {

// Of a lab with several launch functions, the slowest stands for all. There must be one.
const Prediction& slowestOf(const std::vector<Prediction>& predictions);

// "412 µs, limited by shared memory"
std::string timeAndLimit(const Prediction& prediction);

// The whole line, with the GPU and the case, or the reason why there is no time.
std::string predictionLine(const Prediction& prediction);

}  // namespace grader
