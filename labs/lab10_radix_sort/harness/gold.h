// Lab 10's right answer, worked out on the CPU.
#pragma once

#include <vector>

namespace lab10 {

// The keys in ascending order.
std::vector<unsigned> computeGold(std::vector<unsigned> keys);

}  // namespace lab10
