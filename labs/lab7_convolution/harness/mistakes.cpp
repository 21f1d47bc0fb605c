// Each mistake is made on the CPU, in one of two ways: the right convolution with a spoilt filter,
// or the right filter on pixels that are fetched wrongly.
#include "mistakes.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gold.h"

namespace lab7 {
namespace {

using spec::Attempt;
using Fits = std::function<bool(const Attempt&)>;

bool givesWithFilter(const Attempt& attempt, const std::vector<float>& filter) {
    const spec::Sizes& sizes = attempt.sizes;
    return attempt.gives(
        computeGold(attempt.inputs[0].floats(), filter, sizes[0], sizes[1], sizes[2]));
}

// `indexOf` says which weight is used at row i and column j. One outside the filter counts as zero,
// as the unused part of a __constant__ array is.
Fits takesWeightFrom(int (*indexOf)(int i, int j, int side)) {
    return [indexOf](const Attempt& attempt) {
        const int side = 2 * attempt.sizes[2] + 1;
        std::vector<float> filter;
        for (int k = 0; k < side * side; ++k) {
            const int index = indexOf(k / side, k % side, side);
            const bool isThere = index >= 0 && index < side * side;
            filter.push_back(isThere ? attempt.inputs[1].floats()[index] : 0);
        }
        return givesWithFilter(attempt, filter);
    };
}

bool copiesCountAsBytes(const Attempt& attempt) {
    std::vector<float> filter(attempt.inputs[1].floats().size());
    std::memcpy(filter.data(), attempt.inputs[1].data(), filter.size());
    return givesWithFilter(attempt, filter);
}

// One term of the sum for out[row][column]: the one that should use image[y][x].
struct Term {
    int height, width, radius;
    int row, column;
    int y, x;

    // The index of a pixel, or -1 outside the image.
    [[nodiscard]] long at(int pixelRow, int pixelColumn) const {
        const bool isInside =
            pixelRow >= 0 && pixelRow < height && pixelColumn >= 0 && pixelColumn < width;
        return isInside ? long{pixelRow} * width + pixelColumn : -1;
    }
};

// `indexOf` says which pixel a term uses. One outside the image counts as zero.
Fits takesPixelFrom(const std::function<long(const Term&)>& indexOf) {
    return [indexOf](const Attempt& attempt) {
        const std::vector<float>& image = attempt.inputs[0].floats();
        const std::vector<float>& filter = attempt.inputs[1].floats();
        const int width = attempt.sizes[1];
        const int radius = attempt.sizes[2];
        const int side = 2 * radius + 1;
        std::vector<double> out(image.size());
        for (int pixel = 0; pixel < int(image.size()); ++pixel) {
            const int row = pixel / width;
            const int column = pixel % width;
            for (int k = 0; k < side * side; ++k) {
                const long index = indexOf({attempt.sizes[0], width, radius, row, column,
                                            row - radius + k / side, column - radius + k % side});
                if (index >= 0 && index < long(image.size())) {
                    out[pixel] += double{filter[k]} * image[index];
                }
            }
        }
        return attempt.gives(out);
    };
}

bool skipsTheBorder(const Attempt& attempt) {
    const int height = attempt.sizes[0];
    const int width = attempt.sizes[1];
    const int radius = attempt.sizes[2];
    std::vector<double> values = attempt.gold;
    for (int i = 0; i < height * width; ++i) {
        const int row = i / width;
        const int column = i % width;
        if (std::min({row, column, height - 1 - row, width - 1 - column}) < radius) {
            values[i] = attempt.isUnwritten[i] ? attempt.actual[i] : 0;
        }
    }
    return attempt.gives(values);
}

bool dividesByTheTerms(const Attempt& attempt) {
    std::vector<double> values = attempt.gold;
    for (double& value : values) {
        value /= static_cast<double>(attempt.inputs[1].floats().size());
    }
    return attempt.gives(values, 1e-6);
}

// An int loses a fraction at each term, so it ends whole, and off by less than 1 for each of them.
bool sumsInAnInt(const Attempt& attempt) {
    const auto terms = static_cast<double>(attempt.inputs[1].floats().size());
    const auto isCut = [terms](double actual, double gold) {
        return actual == std::trunc(actual) && std::abs(gold - actual) < terms;
    };
    return std::equal(attempt.actual.begin(), attempt.actual.end(), attempt.gold.begin(), isCut);
}

// A first call finds a __constant__ array full of zeros, and a later one finds the last filter.
bool hasANeighbourhood(const spec::Sizes& sizes) {
    return sizes[2] > 0;
}

void addMistakesOfTheFilter(std::vector<spec::Mistake>& all) {
    all.push_back(
        {"flipped",
         "That is the answer for a filter that is turned by half a circle. Here it is not "
         "flipped: filter[0][0] goes with the pixel above and to the left.",
         takesWeightFrom(
             [](int i, int j, int side) { return (side - 1 - i) * side + side - 1 - j; })});
    all.push_back({"filter-transposed",
                   "That is the answer for the filter's transpose. Its first index goes with the "
                   "image's row, and its second with the column.",
                   takesWeightFrom([](int i, int j, int side) { return j * side + i; })});
    all.push_back({"last-taps-missing",
                   "The filter's last row and last column are left out. It has 2 * radius + 1 of "
                   "each, so a loop from 0 must include 2 * radius, and one from -radius must "
                   "include +radius.",
                   takesWeightFrom([](int i, int j, int side) {
                       return i == side - 1 || j == side - 1 ? -1 : i * side + j;
                   })});
    all.push_back({"filter-stride",
                   "The filter is read as if its rows were 15 long. A copy keeps them as they are "
                   "in global memory, 2 * radius + 1 long.",
                   takesWeightFrom([](int i, int j, int) { return i * 15 + j; }),
                   hasANeighbourhood});
    all.push_back({"filter-bytes",
                   "Only the first quarter of the filter arrives: a copy's size is in bytes, not "
                   "elements.",
                   copiesCountAsBytes, hasANeighbourhood});
    all.push_back(
        {"all-zeros",
         "Every sum is zero. Is the filter copied into constant memory before the launch, "
         "and does the guarded load return the pixels that are inside?",
         takesWeightFrom([](int, int, int) { return -1; })});
    all.push_back({"averaged",
                   "That is the sum divided by the number of weights. A box blur divides, but here "
                   "any such factor is in the weights already.",
                   dividesByTheTerms});
}

void addMistakesOfThePixels(std::vector<spec::Mistake>& all) {
    all.push_back({"edge-repeated",
                   "That repeats the image's edge outside it. Here the pixels outside are zeros.",
                   takesPixelFrom([](const Term& t) {
                       return t.at(std::clamp(t.y, 0, t.height - 1),
                                   std::clamp(t.x, 0, t.width - 1));
                   })});
    all.push_back({"rows-run-on",
                   "Past the left and right edges, that takes pixels from the row before and the "
                   "row after. Test the column by itself, and not only the whole index.",
                   takesPixelFrom([](const Term& t) { return long{t.y} * t.width + t.x; })});
    all.push_back(
        {"first-pixels-lost",
         "The image's first row and first column count as outside. They are inside: "
         "compare with >= 0.",
         takesPixelFrom([](const Term& t) { return t.y == 0 || t.x == 0 ? -1 : t.at(t.y, t.x); })});
    for (const int sign : {1, -1}) {
        all.push_back({"off-centre",
                       "The result is shifted by `radius` along both sides. Take the radius off "
                       "exactly once: the filter's middle lies on the pixel that is computed.",
                       takesPixelFrom([sign](const Term& t) {
                           return t.at(t.y + sign * t.radius, t.x + sign * t.radius);
                       })});
    }
    for (const auto& tile : {std::pair{16, 32}, {8, 32}, {16, 16}, {32, 32}}) {
        all.push_back(
            {"no-halo",
             "Each tile is filtered as if it were a whole image, with zeros round it. Its "
             "halo must hold the neighbouring tiles' pixels.",
             takesPixelFrom([tile](const Term& t) {
                 const bool isInTile = t.y / tile.first == t.row / tile.first &&
                                       t.x / tile.second == t.column / tile.second;
                 return isInTile ? t.at(t.y, t.x) : -1;
             })});
    }
    all.push_back({"border-skipped",
                   "Pixels within `radius` of the edge are left out. They have sums too, in which "
                   "the pixels outside count as zeros.",
                   skipsTheBorder});
}

}  // namespace

std::vector<spec::Mistake> mistakes() {
    std::vector<spec::Mistake> all;
    addMistakesOfTheFilter(all);
    addMistakesOfThePixels(all);
    // Only exact inputs are judged, since the sums of others may be too large for an int.
    all.push_back(spec::sumInAnInt(sumsInAnInt));
    all.back().showsAt = hasANeighbourhood;
    return all;
}

}  // namespace lab7
