// Lab 8's right answer, worked out on the CPU.
#pragma once

#include <cstdint>
#include <vector>

namespace lab8 {

inline constexpr int kBinCount = 256;

// How many of the bytes have each value.
std::vector<double> computeGold(const std::vector<std::uint8_t>& bytes);

}  // namespace lab8
