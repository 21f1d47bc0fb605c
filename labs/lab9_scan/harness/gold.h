// Lab 9's right answer, worked out on the CPU.
#pragma once

#include <vector>

namespace lab9 {

// The running totals of `in`, which wrap round at 2^32.
std::vector<unsigned> computeGold(const std::vector<unsigned>& in);

}  // namespace lab9
