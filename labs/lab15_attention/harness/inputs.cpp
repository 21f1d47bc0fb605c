// In a plain case the scores lie close together, so that every key has a fair share of the weight.
// Each value has one large column, where its loss stands out from the average of all the others.
// Most variants move the scores by way of column 0 of the queries and keys.
#include "inputs.h"

#include <algorithm>
#include <cmath>

namespace lab15 {
namespace {

constexpr float kLargeValue = 32;

// Uniform between -1 and 1, with all of a float's bits in use.
std::vector<float> fractions(std::size_t count, spec::Random& random) {
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(),
                  [&] { return static_cast<float>(static_cast<double>(random()) * 0x1p-31 - 1); });
    return values;
}

void scaleRow(float* row, int exponent) {
    std::transform(row, row + kColumns, row,
                   [exponent](float value) { return std::ldexp(value, exponent); });
}

}  // namespace

spec::Arrays generate(const spec::Question& question, spec::Random& random) {
    const std::string& variant = question.of.variant;
    const std::size_t length = question.sizes[1];
    const std::size_t rows = question.sizes[0] * length;
    std::vector<float> q = fractions(rows * kColumns, random);
    std::vector<float> k = fractions(rows * kColumns, random);
    std::vector<float> v = fractions(rows * kColumns, random);

    for (std::size_t row = 0; row < rows; ++row) {
        const std::size_t first = row * kColumns;
        float& large = v[first + row % kColumns];
        large += std::copysign(kLargeValue, large);

        if (variant == "far") {
            // Rows take turns at scores of about 130 and -130, whose exp no float holds.
            q[first] += row % 2 == 0 ? 26 : -26;
            k[first] = 40;
        } else if (variant == "farther") {
            // And at about 1e27 and -1e27. So -1e9 cannot stand in for -INFINITY, while the
            // customary -1e30 can.
            // Powers of two keep the scores exact. Key 1 is the smallest and key 2 the largest, so
            // in every row one key has all the weight.
            const std::size_t place = row % length;
            std::fill_n(&q[first], kColumns, place % 2 == 0 ? 0x1p44F : -0x1p44F);
            std::fill_n(&k[first], kColumns, place == 1 ? 0x1p42F : place == 2 ? 0x1p44F : 0x1p43F);
        } else if (variant == "rising" || variant == "falling") {
            // Each key's score is about 2 from the one before, so the maximum of any one tile is
            // useless for the next.
            q[first] = variant == "rising" ? 16 : -16;
            k[first] = static_cast<float>(row % length);
        } else if (variant == "scaled") {
            // The same scores as ever, from inputs that no half can hold. Heads take turns.
            const int exponent = row / length % 2 == 0 ? 50 : -50;
            scaleRow(&q[first], exponent);
            scaleRow(&k[first], -exponent);
            scaleRow(&v[first], exponent);
        }
    }
    return {q, k, v};
}

}  // namespace lab15
