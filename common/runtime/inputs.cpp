#include "runtime/inputs.h"

#include <random>

// The standard fixes every bit of std::mt19937 but leaves its distributions to the library, so
// these functions use the engine's bits directly.

namespace course {

std::vector<float> randomFractions(std::size_t count, std::uint32_t seed) {
    std::mt19937 engine(seed);
    std::vector<float> values(count);
    for (float& value : values) {
        value = static_cast<float>(engine() >> 8) * 0x1p-24F;  // A float holds 24 bits exactly.
    }
    return values;
}

std::vector<float> randomWholeNumbers(std::size_t vectorCount, std::size_t length,
                                      std::uint32_t seed) {
    // Every whole number up to 2^24 is a float, and a product is at most 4.
    constexpr std::size_t kMostTerms = (1 << 24) / 4;
    // An odd spacing reaches every thread position of a block.
    const std::size_t spacing = ((length + kMostTerms - 1) / kMostTerms) | 1;

    std::mt19937 engine(seed);
    std::vector<float> values(vectorCount * length, 0.0F);
    for (std::size_t vector = 0; vector < vectorCount; ++vector) {
        // Counted from the end, since the last element is the one most often missed.
        const std::size_t last = (vector + 1) * length - 1;
        for (std::size_t back = 0; back < length; back += spacing) {
            values[last - back] = static_cast<float>(1 + (engine() >> 31));
        }
    }
    return values;
}

}  // namespace course
