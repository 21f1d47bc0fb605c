// Seeded inputs, the same with every compiler and standard library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace course {

// Uniform in [0, 1). With no negative terms a sum is as large as its magnitude, so the tolerance
// is as small a part of it as it can be.
std::vector<float> randomFractions(std::size_t count, std::uint32_t seed);

// `vectorCount` vectors of `length` whole numbers, back to back. The dot product of two of them is
// exact in float32 whatever the order of summation, so it can be checked with no tolerance.
// The values are 1 and 2, with zeros between them only where the sum could otherwise pass 2^24.
std::vector<float> randomWholeNumbers(std::size_t vectorCount, std::size_t length,
                                      std::uint32_t seed);

}  // namespace course
