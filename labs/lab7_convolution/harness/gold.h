// Lab 7's right answer, worked out on the CPU in double precision.
#pragma once

#include <vector>

namespace lab7 {

inline constexpr int kLargestRadius = 7;

// The image under a square filter of side 2 * radius + 1, with zeros outside the image.
std::vector<double> computeGold(const std::vector<float>& image, const std::vector<float>& filter,
                                int height, int width, int radius);

}  // namespace lab7
