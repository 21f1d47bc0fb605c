// Lab 6's right answer, worked out on the CPU.
#pragma once

#include <vector>

namespace lab6 {

// The transpose of a row-major matrix of this height and width.
std::vector<double> computeGold(const std::vector<float>& in, int height, int width);

}  // namespace lab6
