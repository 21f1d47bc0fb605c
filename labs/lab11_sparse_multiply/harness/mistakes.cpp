#include "mistakes.h"

#include <algorithm>
#include <cmath>

#include "gold.h"
#include "matrices.h"
#include "runtime/tolerance.h"

namespace lab11 {
namespace {

using spec::Attempt;
using Fits = std::function<bool(const Attempt&)>;

// A submission that adds term(in, row, i) for each nonzero i of each row. Its sums may be far
// larger than the right ones, and then be rounded where those are exact.
Fits addsUp(const std::function<double(const Inputs&, int, int)>& term) {
    return [term](const Attempt& attempt) {
        constexpr int kMostShuffles = 5;
        const Inputs in = inputsIn(attempt.inputs);
        for (int row = 0; row < in.height(); ++row) {
            double sum = 0;
            double magnitude = 0;
            for (int i = in.rowStarts[row]; i < in.rowStarts[row + 1]; ++i) {
                sum += term(in, row, i);
                magnitude += std::abs(term(in, row, i));
            }
            const bool isExact = attempt.allowedErrors[row] == 0 && magnitude <= kLargestExactSum;
            const course::Tolerance tolerance(in.lengthOf(row) + kMostShuffles);
            if (!(std::abs(attempt.actual[row] - sum) <=
                  (isExact ? 0 : tolerance.allowedError(magnitude)))) {
                return false;
            }
        }
        return true;
    };
}

// One that counts the j-th nonzero of a row of this length times(j, length) times.
Fits countsEach(const std::function<int(int, int)>& times) {
    return addsUp([times](const Inputs& in, int row, int i) {
        return in.term(i) * times(i - in.rowStarts[row], in.lengthOf(row));
    });
}

// One that writes nothing for the rows that `isSkipped` picks, and is right in the others.
Fits skipsRows(const std::function<bool(const Attempt&, std::size_t)>& isSkipped) {
    return [isSkipped](const Attempt& attempt) {
        for (std::size_t row = 0; row < attempt.gold.size(); ++row) {
            const double error = std::abs(attempt.actual[row] - attempt.gold[row]);
            if (!(isSkipped(attempt, row) ? attempt.isUnwritten[row]
                                          : error <= attempt.allowedErrors[row])) {
                return false;
            }
        }
        return true;
    };
}

// Outside x, no submission's value can be foretold.
double xAt(const Inputs& in, std::size_t index) {
    return index < in.x.size() ? in.x[index] : NAN;
}

std::size_t warpsInABlock(const Attempt& attempt) {
    return (attempt.blockSize + 31) / 32;
}

// The lanes of a team take a row's nonzeros in turn. A team of 1 is a thread with a row of its own.
void addMistakesOfATeam(int lanes, std::vector<spec::Mistake>& all) {
    all.push_back({"last-term",
                   "Each thread keeps only its last product: add to the sum with +=, not =.",
                   countsEach([lanes](int j, int length) { return j + lanes >= length; })});
    if (lanes == 1) {
        return;
    }
    const std::string team = std::to_string(lanes);
    all.push_back({"one-round",
                   "Only the first " + team + " nonzeros of a row count, one for each lane. A " +
                       "row may have thousands, so each lane needs a loop.",
                   countsEach([lanes](int j, int) { return j < lanes; })});
    all.push_back({"one-lane",
                   "A row gets only the first lane's share, which is one nonzero in " + team +
                       ". Add up all the lanes' sums before one is stored.",
                   countsEach([lanes](int j, int) { return j % lanes == 0; })});
    all.push_back({"lanes-overlap",
                   "Each lane goes from its first nonzero through all the later ones, so those "
                   "count many times. A lane must step by the number of lanes.",
                   countsEach([lanes](int j, int) { return std::min(j + 1, lanes); })});
    all.push_back(
        {"lanes-repeat",
         "That is " + team +
             " times the answer, so each product counts that often. If every lane adds up the "
             "whole row, start each at its own nonzero, and step by the number of lanes. If not, "
             "check the shuffles: one by an offset of 32 or more gives a lane its own sum.",
         countsEach([lanes](int, int) { return lanes; })});
    all.push_back({"lanes-start-together",
                   "Every lane starts at the row's first nonzero, so they all add the same terms, "
                   "and nobody adds those in between. Start at rowStarts[row] + lane.",
                   countsEach([lanes](int j, int) { return j % lanes == 0 ? lanes : 0; })});
    all.push_back({"last-lane",
                   "A row gets only the last lane's share, as when each shuffle's value replaces "
                   "the sum. Add it with +=, not =.",
                   countsEach([lanes](int j, int) { return j % lanes == lanes - 1; })});
    all.push_back({"half-the-lanes",
                   "Only the lower half of the lanes reaches the result: the shuffles' first "
                   "offset must be half the number of lanes.",
                   countsEach([lanes](int j, int) { return j % lanes < lanes / 2; })});
}

}  // namespace

std::vector<spec::Mistake> mistakes() {
    std::vector<spec::Mistake> all = {
        {"empty-rows", "Only the empty rows are never written. Their y must be set to 0 too.",
         skipsRows([](const Attempt& attempt, std::size_t row) {
             return inputsIn(attempt.inputs).lengthOf(static_cast<int>(row)) == 0;
         })},
        {"width-for-height",
         "Only as many rows are written as the matrix has columns. y has `height` elements, and x "
         "has `width`.",
         skipsRows([](const Attempt& attempt, std::size_t row) {
             return row >= static_cast<std::size_t>(attempt.sizes[1]);
         })},
        {"too-few-warps",
         "Only as many rows are written as the grid has warps. A block takes a row for each of its "
         "warps, not for each of its threads, so launch more blocks.",
         skipsRows([](const Attempt& attempt, std::size_t row) {
             return row >= attempt.blocks * warpsInABlock(attempt);
         })},
        {"first-warp-only",
         "Only the first warp of each block stores its row. Every warp has a lane 0: the lane is "
         "threadIdx.x % 32, not threadIdx.x.",
         skipsRows([](const Attempt& attempt, std::size_t row) {
             return row % warpsInABlock(attempt) != 0;
         })},
        {"x-by-row",
         "That multiplies a whole row by x[row]. Each nonzero has its own element: x[columns[i]].",
         addsUp([](const Inputs& in, int row, int i) { return in.values[i] * xAt(in, row); }),
         [](const spec::Sizes& sizes) { return sizes[0] <= sizes[1]; }},
        {"x-by-nonzero",
         "That multiplies nonzero i by x[i]. It belongs with the element of its column: "
         "x[columns[i]].",
         addsUp([](const Inputs& in, int, int i) { return in.values[i] * xAt(in, i); }),
         [](const spec::Sizes& sizes) { return sizes[2] <= sizes[1]; }},
        {"last-nonzero-lost",
         "Each row loses its last nonzero. rowStarts[row + 1] is already one past it, so take "
         "nothing off.",
         countsEach([](int j, int length) { return j + 1 < length; })},
        {"values-ignored",
         "That adds up the elements of x alone, as if every nonzero were 1. Multiply each by "
         "values[i].",
         addsUp([](const Inputs& in, int, int i) { return in.x[in.columns[i]]; })},
        {"values-from-start",
         "Every row reads the first values and columns of the matrix. Its own start at "
         "rowStarts[row].",
         addsUp([](const Inputs& in, int row, int i) { return in.term(i - in.rowStarts[row]); })},
        {"column-for-x",
         "That multiplies each value by its column's number. The column is an index: use "
         "x[columns[i]].",
         addsUp([](const Inputs& in, int, int i) { return double{in.values[i]} * in.columns[i]; })},
        {"half-the-lanes",
         "Only every second nonzero of a row counts, as when the last step of the lanes' "
         "reduction is left out: its offsets must run all the way down to 1.",
         countsEach([](int j, int) { return j % 2 == 0; })},
        spec::sumInAnInt(
            addsUp([](const Inputs& in, int, int i) { return std::trunc(in.term(i)); })),
    };
    for (const int lanes : {1, 4, 8, 16, 32}) {
        addMistakesOfATeam(lanes, all);
    }
    return all;
}

}  // namespace lab11
