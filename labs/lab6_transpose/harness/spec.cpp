// Lab 6's buffers, cases, measures and usual mistakes.
#include <algorithm>
#include <array>
#include <cmath>

#include "gold.h"
#include "grader/describe/measures.h"

namespace spec {
namespace {

// Plain inputs are 1.25, 2.25 and so on, shuffled: no two are alike, so any misplaced one shows.
// The variant "bits" has both signs, many sizes, and all of a float's 24 bits.
Arrays generate(const Question& question, Random& random) {
    std::vector<float> in(std::size_t(question.sizes[0]) * question.sizes[1]);
    for (std::size_t i = 0; i < in.size(); ++i) {
        if (question.of.variant == "bits") {
            const auto digits = static_cast<float>(random() % (1 << 24) | 1 << 23 | 1);
            in[i] = std::ldexp(random() % 2 == 0 ? digits : -digits, int(random() % 161) - 100);
        } else {
            in[i] = static_cast<float>(i % (1 << 21)) + 1.25F;
            std::swap(in[i], in[random() % (i + 1)]);
        }
    }
    return {in};
}

bool isSquareOfWholeTiles(const Sizes& sizes) {
    return sizes[0] == sizes[1] && sizes[0] % 32 == 0;
}

// A transpose is two moves: each tile goes to the mirrored place, and is mirrored within itself.
// This tells whether a square was given just one of them, with tiles of any usual size.
bool makesOneMove(const Attempt& attempt, bool movesTiles) {
    const int side = attempt.sizes[0];
    const auto fitsTile = [&](int tile) {
        std::vector<double> values;
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const int mixedRow = row / tile * tile + column % tile;
                const int mixedColumn = column / tile * tile + row % tile;
                values.push_back(
                    attempt.inputs[0].floats()[movesTiles ? mixedColumn * side + mixedRow
                                                          : mixedRow * side + mixedColumn]);
            }
        }
        return attempt.gives(values);
    };
    return fitsTile(8) || fitsTile(16) || fitsTile(32);
}

bool givesChangedGold(const Attempt& attempt, double (*change)(double)) {
    std::vector<double> values(attempt.gold.size());
    std::transform(attempt.gold.begin(), attempt.gold.end(), values.begin(), change);
    return attempt.gives(values);
}

constexpr std::array<std::size_t, 3> kUsualBlockRows{4, 8, 16};

// Whether each tile of 32 in out is right in just its first `rows` rows and `columns` columns, and
// its other rows are unwritten. The rest comes from shared memory that nothing has filled.
bool fillsCornerOfTiles(const Attempt& attempt, std::size_t rows, std::size_t columns) {
    const std::size_t side = attempt.sizes[0];
    for (std::size_t i = 0; i < attempt.actual.size(); ++i) {
        const bool isRight = attempt.actual[i] == attempt.gold[i];
        if (i / side % 32 < rows ? isRight != (i % 32 < columns) : !attempt.isUnwritten[i]) {
            return false;
        }
    }
    return true;
}

// The loop is missing from the store, from the load, or from both.
bool movesOneFloatEach(const Attempt& attempt) {
    return std::any_of(kUsualBlockRows.begin(), kUsualBlockRows.end(), [&](std::size_t rows) {
        return fillsCornerOfTiles(attempt, rows, 32) || fillsCornerOfTiles(attempt, 32, rows) ||
               fillsCornerOfTiles(attempt, rows, rows);
    });
}

// Tiles that start a block's height apart reach only the first rows of in, and move those rightly.
bool overlapsTiles(const Attempt& attempt) {
    const std::size_t side = attempt.sizes[0];
    return std::any_of(kUsualBlockRows.begin(), kUsualBlockRows.end(), [&](std::size_t rows) {
        const std::size_t reached = (side / 32 - 1) * rows + 32;
        for (std::size_t i = 0; i < attempt.actual.size(); ++i) {
            if (i % side < reached ? attempt.actual[i] != attempt.gold[i]
                                   : !attempt.isUnwritten[i]) {
                return false;
            }
        }
        return true;
    });
}

bool fitsInOneTile(const Sizes& sizes) {
    return sizes[0] <= 32 && sizes[1] <= 32;
}

// With the sizes swapped, a grid that is right for them no longer covers a larger matrix.
Mistake swappedSizes(bool (*showsAt)(const Sizes&)) {
    return {"sizes-swapped",
            "That is the transpose of a matrix with `width` rows and `height` columns. The sizes "
            "are those of `in`: its rows are `width` long, and those of `out` are `height` long.",
            [](const Attempt& attempt) {
                return attempt.gives(lab6::computeGold(attempt.inputs[0].floats(), attempt.sizes[1],
                                                       attempt.sizes[0]));
            },
            showsAt};
}

// How a store comes to have the load's guard.
enum class Guard : std::uint8_t {
    kOfLoad,        // It tests the row and the column that this thread loaded.
    kOfLoadAndOwn,  // It tests both those and its own, as after an early return.
    kLimitsOfLoad,  // It tests its own row against height, and its own column against width.
};

// Which elements of out are stored to, with tiles of this side.
std::vector<bool> findStores(int height, int width, int tile, Guard guard) {
    std::vector<bool> stores(std::size_t(height) * width);
    for (int outRow = 0; outRow - outRow % tile < width; ++outRow) {
        for (int outColumn = 0; outColumn - outColumn % tile < height; ++outColumn) {
            const int row = outColumn - outColumn % tile + outRow % tile;
            const int column = outRow - outRow % tile + outColumn % tile;
            const bool hasLoaded = row < height && column < width;
            const bool isInOut = outRow < width && outColumn < height;
            const bool isStored = guard == Guard::kLimitsOfLoad
                                      ? outRow < height && outColumn < width
                                      : hasLoaded && (guard == Guard::kOfLoad || isInOut);
            const std::size_t at = std::size_t(outRow) * height + outColumn;
            if (isStored && at < stores.size()) {
                stores[at] = true;
            }
        }
    }
    return stores;
}

// Such stores stray and race, which spoils the values. But which elements are written at all is the
// same in any order, and must be just as this guard has it, in every case.
Mistake storeWithGuardOfLoad(int tile, Guard guard) {
    const auto fits = [tile, guard](const Attempt& attempt) {
        const std::vector<bool> stores =
            findStores(attempt.sizes[0], attempt.sizes[1], tile, guard);
        for (std::size_t i = 0; i < stores.size(); ++i) {
            // A NaN was stored, from a part of the tile that nothing had filled.
            const bool isUntouched = attempt.isUnwritten[i] && !std::isnan(attempt.actual[i]);
            if (isUntouched == stores[i]) {
                return false;
            }
        }
        return true;
    };
    return {"guard-of-the-load",
            "The elements that are written are just those that the load's guard lets through. The "
            "store needs a guard of its own, and only that: `out` has `width` rows and `height` "
            "columns, and a thread that loaded nothing may still have something to store.",
            fits, [](const Sizes&) { return true; }, /*allowsForStrayAccesses=*/true};
}

std::vector<Mistake> usualMistakes() {
    std::vector<Mistake> all = {
        {"copied",
         "A square comes out as a plain copy. Rows and columns must change places exactly once: in "
         "the tile's corner, and within the tile.",
         [](const Attempt& attempt) { return attempt.gives(joined(attempt.inputs[0].floats())); },
         isSquareOfWholeTiles},
        {"tiles-not-moved",
         "In a square, each tile is transposed but stays where it was. Its corner must be mirrored "
         "too: the tile's first column in `in` is its first row in `out`.",
         [](const Attempt& attempt) { return makesOneMove(attempt, false); }, isSquareOfWholeTiles},
        {"tiles-not-turned",
         "In a square, each tile reaches its place but is not transposed within itself. Fill the "
         "shared tile by rows, and read it by columns.",
         [](const Attempt& attempt) { return makesOneMove(attempt, true); }, isSquareOfWholeTiles},
        {"first-rows-only",
         "Only the first rows of each tile are moved. The block has fewer rows of threads than the "
         "tile has, so each thread needs a loop, both to load and to store.",
         movesOneFloatEach, isSquareOfWholeTiles},
        {"tiles-overlap",
         "The last rows of `in` are never reached, because the tiles overlap: each starts a "
         "block's height below the one before. A tile is kTileWidth high, not blockDim.y.",
         overlapsTiles, isSquareOfWholeTiles},
        swappedSizes(nullptr),
        swappedSizes(fitsInOneTile),
        {"int-tile",
         "The values are in their places, with their fractions cut off: is the tile, or a variable "
         "that holds an element, an int?",
         [](const Attempt& attempt) {
             return givesChangedGold(attempt, [](double gold) { return std::trunc(gold); });
         },
         isSquareOfWholeTiles},
    };
    for (const int tile : {8, 16, 32, 64}) {
        for (const Guard guard : {Guard::kOfLoad, Guard::kOfLoadAndOwn, Guard::kLimitsOfLoad}) {
            all.push_back(storeWithGuardOfLoad(tile, guard));
        }
    }
    return all;
}

Spec makeSpec() {
    Spec lab;
    lab.number = 6;
    lab.title = "transpose";
    lab.launchFunctions = {"launchTranspose"};
    lab.sizes = {{"height"}, {"width"}};
    lab.buffers = {{"in", Role::kInput, Scalar::kFloat, matrixOf(0, 1), /*isMatrix=*/true},
                   {"out", Role::kOutput, Scalar::kFloat, matrixOf(1, 0), /*isMatrix=*/true}};
    lab.generate = generate;
    lab.gold = [](const Question& q) {
        return lab6::computeGold(q.inputs[0].floats(), q.sizes[0], q.sizes[1]);
    };

    lab.profiled = {512, 512};
    lab.parts = {
        {"tiles", "Whole tiles", casesOf({{32, 32}, {64, 64}, {96, 96}, lab.profiled})},
        {"rectangles", "Rectangles", casesOf({{32, 64}, {64, 32}, {64, 192}, {256, 128}})},
        {"edges", "Any shape",
         casesOf({{1, 1},
                  {3, 3},
                  {2, 3},
                  {5, 4},
                  {1, 67},
                  {67, 1},
                  {31, 31},
                  {33, 33},
                  {37, 70},
                  {68, 36},
                  {64, 129},
                  {129, 64}})},
        {"large", "Large, tall or wide", casesOf({{10007, 3}, {2, 10007}, {263, 517}, {388, 260}})},
        {"bits", "Every bit", casesOf("bits", {{4, 5}, {40, 72}})},
        {"again", "Called again", casesOf({{45, 77}}, Call::kAgain)},
        parallelism(),
        coalescing("Let a warp run along a row both when it loads and when it stores, and turn the "
                   "tile in shared memory between the two."),
        bankConflicts(),
    };
    lab.overflows = {{{(1 << 23) + 5, 1}, Data::kExact, Call::kDevice, {5, 1}},
                     {{46343, 46343}, Data::kExact, Call::kDevice, {1, 1}}};

    lab.predicted = casesOf({{2048, 2048}, {16384, 16384}, {10001, 10001}});
    lab.isSpeedIndependentOfValues = true;

    lab.mistakes = usualMistakes();
    lab.traits = {
        sizesWhere("the matrix is square", [](const Sizes& sizes) { return sizes[0] == sizes[1]; }),
        sizesWhere("the sizes are multiples of the tile, 32",
                   [](const Sizes& sizes) { return sizes[0] % 32 == 0 && sizes[1] % 32 == 0; }),
        sizesWhere("one tile of 32 covers the matrix", fitsInOneTile),
    };
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=6` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
