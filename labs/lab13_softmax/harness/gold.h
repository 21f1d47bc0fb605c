// Lab 13's right answer, worked out on the CPU, and how far from it a float softmax can be.
#pragma once

#include <cuda_runtime_api.h>

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <vector>

namespace lab13 {

// The grader's lowest rows hold this, which is -1.7e38, and but for a row of one, a single element
// of half of it. Being powers of two, they stay exact when they are multiplied by log2(e).
inline constexpr float kLowest = -0x1p127F;

// The softmax of each row, in double precision.
std::vector<double> computeGold(const std::vector<float>& in, std::size_t columns);

// The handout derives this, under "The tolerance". `make bench` uses it on the device too.
inline __host__ __device__ double allowedError(double gold, double rowMax, double columns,
                                               bool isAllZeros) {
    constexpr double kUnit = 0x1p-24;
    const bool isSumExact = isAllZeros && columns <= 0x1p24;
    const double roundings =
        16 + 4 * fabs(rowMax) - 8 * log(fmax(gold, DBL_MIN)) + (isSumExact ? 0 : 8 * columns);
    // The limit of 1 only keeps this finite. No result that is off by more is of any use.
    return gold * expm1(fmin(roundings * kUnit, 1.0)) + 2.0 * FLT_MIN;
}

std::vector<double> allowedErrors(const std::vector<float>& in, std::size_t columns,
                                  const std::vector<double>& gold);

}  // namespace lab13
