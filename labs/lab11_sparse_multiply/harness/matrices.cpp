#include "matrices.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "gold.h"
#include "runtime/tolerance.h"

namespace lab11 {
namespace {

// In [0, 1).
double fraction(spec::Random& random) {
    return static_cast<double>(random()) * 0x1p-32;
}

// Each row gets its weight's share of the nonzeros.
std::vector<double> weightsOf(const std::string& variant, int height, spec::Random& random) {
    std::vector<double> weights(height);
    const auto weigh = [&](auto weightOf) {
        for (int row = 0; row < height; ++row) {
            weights[row] = weightOf(row);
        }
    };
    if (variant == "stencil") {
        weigh([](int) { return 1; });
    } else if (variant == "gaps") {
        weigh([&](int row) {
            const bool isInRun = row > height / 8 && row < height - height / 4;
            return row == 0 || row == height - 1 || isInRun ? 0 : random() % 2 * fraction(random);
        });
        weights[height / 8 + (height > 2 ? 1 : 0)] = 1;  // Some row must have the nonzeros.
    } else if (variant == "long") {
        weigh([&](int row) {
            const bool isLong = row == 0 || row == height / 2 || row == height - 1;
            return (0.5 + fraction(random)) * (isLong ? 3.0 * height : 1);
        });
    } else if (variant == "power-law") {
        // Pareto's distribution. The cap keeps the longest row shorter than the matrix is wide.
        constexpr double kExponent = 1.25;
        weigh([&](int) {
            return std::min(std::pow(1 - fraction(random), -1 / kExponent), 1 + height / 16.0);
        });
    } else {
        weigh([&](int) { return 0.5 + fraction(random); });
    }
    return weights;
}

std::vector<int> makeColumns(const std::string& variant, const std::vector<int>& rowStarts,
                             int width, spec::Random& random) {
    const int height = static_cast<int>(rowStarts.size()) - 1;
    const bool isBand = variant == "band";
    const bool isStencil = variant == "stencil";
    const bool isSkewed = variant == "power-law";
    const std::vector<int> offsets =
        stencilOffsets(width, isStencil ? rowStarts.back() / height + 1 : 1);
    std::vector<int> columns;
    for (int row = 0; row < height; ++row) {
        const int length = rowStarts[row + 1] - rowStarts[row];
        const std::int64_t diagonal = std::int64_t{row} * width / height;
        for (int j = 0; j < length; ++j) {
            const std::int64_t column =
                isBand      ? std::max<std::int64_t>(diagonal - length / 2, 0) + j
                : isStencil ? diagonal + offsets[j]
                            : scatteredColumn(j, length, width, fraction(random), isSkewed);
            columns.push_back(static_cast<int>((column % width + width) % width));
        }
    }
    return columns;
}

// Of either sign, and from 0.5 to 1 in size, so that no term is small enough to pass for rounding.
std::vector<float> realNumbers(std::size_t count, spec::Random& random) {
    std::vector<float> numbers(count);
    for (float& number : numbers) {
        const auto bits = static_cast<std::uint32_t>(random());
        number = (0.5F + std::ldexp(static_cast<float>(bits >> 9), -24)) * (bits % 2 == 0 ? 1 : -1);
    }
    return numbers;
}

// 1/4, 3/4, 5/4 and so on. No product of two is whole, so a sum in an int always fails.
std::vector<float> oddQuarters(std::size_t count, int largestNumerator, spec::Random& random) {
    std::vector<float> numbers(count);
    for (float& number : numbers) {
        number = static_cast<float>(1 + 2 * (random() % ((largestNumerator + 1) / 2))) / 4;
    }
    return numbers;
}

}  // namespace

std::vector<int> stencilOffsets(int points, int count) {
    const int side = static_cast<int>(std::lround(std::cbrt(points)));
    const int reach = static_cast<int>(std::cbrt(count));
    std::vector<std::array<int, 2>> neighbours;  // the squared distance, and the offset
    for (int z = -reach; z <= reach; ++z) {
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                neighbours.push_back({x * x + y * y + z * z, (z * side + y) * side + x});
            }
        }
    }
    std::sort(neighbours.begin(), neighbours.end());
    std::vector<int> offsets(count);
    std::transform(neighbours.begin(), neighbours.begin() + count, offsets.begin(),
                   [](const std::array<int, 2>& neighbour) { return neighbour[1]; });
    std::sort(offsets.begin(), offsets.end());
    return offsets;
}

std::vector<int> makeRowStarts(const std::string& variant, int height, int nonzeros,
                               spec::Random& random) {
    std::vector<double> totals = weightsOf(variant, height, random);
    for (int row = 1; row < height; ++row) {
        totals[row] += totals[row - 1];
    }
    std::vector<int> rowStarts(totals.size() + 1);
    std::transform(totals.begin(), totals.end(), rowStarts.begin() + 1, [&](double total) {
        return static_cast<int>(std::lround(total / totals.back() * nonzeros));
    });
    return rowStarts;
}

spec::Arrays generate(const spec::Question& question, spec::Random& random) {
    const std::string& variant = question.of.variant;
    const int width = question.sizes[1];
    const int nonzeros = question.sizes[2];
    // A band is what the counters are of, and the handout's must come out at any seed.
    spec::Random fixed(1);
    const spec::Array rowStarts =
        makeRowStarts(variant, question.sizes[0], nonzeros, variant == "band" ? fixed : random);
    const spec::Array columns = makeColumns(variant, rowStarts.as<int>(), width, random);
    if (variant == kRealVariant) {
        return {rowStarts, columns, realNumbers(nonzeros, random), realNumbers(width, random)};
    }
    return withExactNumbers(rowStarts, columns, width, random);
}

// The longer the longest row, the smaller the numbers, so that its sum stays exact.
spec::Arrays withExactNumbers(const spec::Array& rowStarts, const spec::Array& columns, int width,
                              spec::Random& random) {
    const std::vector<int>& starts = rowStarts.as<int>();
    int longest = 1;
    for (std::size_t row = 1; row < starts.size(); ++row) {
        longest = std::max(longest, starts[row] - starts[row - 1]);
    }
    const int largest =
        std::clamp(static_cast<int>(4 * std::sqrt(kLargestExactSum / longest)), 1, 31);
    return {rowStarts, columns, oddQuarters(starts.back(), largest, random),
            oddQuarters(width, largest, random)};
}

// Only a row of over 2^24 terms cannot be kept exact.
void tolerate(const spec::Question& question, spec::Key& key) {
    const Inputs in = inputsIn(question.inputs);
    const bool isReal = question.of.variant == kRealVariant;
    const std::vector<double> magnitudes = magnitudesOf(in);
    for (int row = 0; row < in.height(); ++row) {
        if (isReal || magnitudes[row] > kLargestExactSum) {
            key.allowedErrors[row] =
                course::Tolerance(in.lengthOf(row)).allowedError(magnitudes[row]);
        }
    }
}

}  // namespace lab11
