// Each mistake is proved by making it: the CPU works out the softmax with that one flaw, and a
// submission that gives the same values, with its NaNs in the same places, is told the cause.
//
// Exponentials are rounded to float, so that they overflow and underflow as a kernel's do. With a
// maximum that starts at 0, the row -300 -301 has the terms 0 and 0, and gives NaN NaN.
#include "mistakes.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace lab13 {
namespace {

using Row = std::vector<double>;
using spec::Attempt;
using FlawedSoftmax = std::function<Row(const Row&)>;

double maxOf(const Row& row) {
    return *std::max_element(row.begin(), row.end());
}

double sumOf(const Row& row) {
    return std::accumulate(row.begin(), row.end(), 0.0);
}

Row termsOf(Row row, double shift, double factor = 1) {
    for (double& value : row) {
        value = std::exp(static_cast<float>((value - shift) * factor));
    }
    return row;
}

Row dividedBy(Row terms, double sum) {
    for (double& term : terms) {
        term /= sum;
    }
    return terms;
}

Row softmaxOf(const Row& row, double shift, double factor = 1) {
    const Row terms = termsOf(row, shift, factor);
    return dividedBy(terms, sumOf(terms));
}

// The columns first, first + step, and so on.
Row everyNth(const Row& row, std::size_t first, std::size_t step) {
    Row some;
    for (std::size_t i = first; i < row.size(); i += step) {
        some.push_back(row[i]);
    }
    return some;
}

// The tolerance is a share of gold, and here becomes that share of the flawed value.
bool gives(const Attempt& attempt, const Row& values) {
    constexpr double kMostShare = 0.05;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double share = std::min(attempt.allowedErrors[i] / attempt.gold[i], kMostShare);
        const double actual = attempt.actual[i];
        const bool isSame = std::isfinite(static_cast<float>(values[i]))
                                ? std::abs(actual - values[i]) <= share * values[i] + 2.0 * FLT_MIN
                                : !std::isfinite(actual);
        if (!isSame || attempt.isUnwritten[i]) {
            return false;
        }
    }
    return true;
}

Row inputOf(const Attempt& attempt) {
    return spec::joined(attempt.inputs[0].floats());
}

bool givesInEachRow(const Attempt& attempt, const FlawedSoftmax& softmax) {
    const Row in = inputOf(attempt);
    Row out;
    for (auto first = in.begin(); first != in.end(); first += attempt.sizes[1]) {
        const Row row = softmax({first, first + attempt.sizes[1]});
        out.insert(out.end(), row.begin(), row.end());
    }
    return gives(attempt, out);
}

spec::Mistake inEachRow(const char* id, const std::string& cause, const FlawedSoftmax& softmax) {
    return {id, cause,
            [softmax](const Attempt& attempt) { return givesInEachRow(attempt, softmax); }};
}

bool givesColumnsSoftmax(const Attempt& attempt) {
    const Row in = inputOf(attempt);
    const std::size_t columns = attempt.sizes[1];
    Row out(in.size());
    for (std::size_t column = 0; column < columns; ++column) {
        const Row values = everyNth(in, column, columns);
        const Row result = softmaxOf(values, maxOf(values));
        for (std::size_t row = 0; row < result.size(); ++row) {
            out[row * columns + column] = result[row];
        }
    }
    return gives(attempt, out);
}

// Each thread's terms are relative to its largest element so far, and are added as they are.
double sumNeverRescaled(const Row& row, std::size_t threads, bool isRescaledAtEnd) {
    const double rowMax = maxOf(row);
    double sum = 0;
    for (std::size_t thread = 0; thread < std::min(threads, row.size()); ++thread) {
        double ownMax = -HUGE_VAL;
        double ownSum = 0;
        for (const double value : everyNth(row, thread, threads)) {
            ownMax = std::max(ownMax, value);
            ownSum += std::exp(value - ownMax);
        }
        sum += ownSum * (isRescaledAtEnd ? std::exp(ownMax - rowMax) : 1);
    }
    return sum;
}

double sumOfOwnShifts(const Row& row, std::size_t threads) {
    double sum = 0;
    for (std::size_t thread = 0; thread < std::min(threads, row.size()); ++thread) {
        const Row own = everyNth(row, thread, threads);
        sum += sumOf(termsOf(own, maxOf(own)));
    }
    return sum;
}

void addMistakesOfThreads(std::size_t threads, std::vector<spec::Mistake>& all) {
    const auto withSum = [&](const char* id, const std::string& cause, auto flawedSum) {
        all.push_back(inEachRow(id, cause, [flawedSum](const Row& row) {
            return dividedBy(termsOf(row, maxOf(row)), flawedSum(row));
        }));
    };
    for (const bool isRescaledAtEnd : {false, true}) {
        withSum("not-rescaled",
                "The running sum is not rescaled. Whenever the maximum grows, multiply the sum so "
                "far by expf(oldMax - newMax).",
                [=](const Row& row) { return sumNeverRescaled(row, threads, isRescaledAtEnd); });
    }
    withSum("sums-not-aligned",
            "The threads' sums are added as they are, though each is relative to that thread's own "
            "maximum. First multiply each by expf(ownMax - rowMax).",
            [=](const Row& row) { return sumOfOwnShifts(row, threads); });
    withSum("padding-counted",
            "Places past the end of a row are counted in its sum, as elements of 0. They must add "
            "nothing: leave them out, or give them -INFINITY, whose exponential is 0.",
            [=](const Row& row) {
                Row padded = row;
                padded.resize(((row.size() - 1) / threads + 1) * threads);
                return sumOf(termsOf(padded, maxOf(row)));
            });
    withSum("last-term-only",
            "The sum has only the last element of each thread. In the loop, add with +=, not =.",
            [=](const Row& row) {
                const Row terms = termsOf(row, maxOf(row));
                return std::accumulate(terms.end() - std::ptrdiff_t(std::min(threads, row.size())),
                                       terms.end(), 0.0);
            });
    all.push_back(inEachRow(
        "own-maximum",
        "Each thread subtracts the maximum of just its own elements. Find the maximum of the whole "
        "row, and give it to every thread.",
        [=](const Row& row) {
            Row maxima(threads, -HUGE_VAL);
            for (std::size_t i = 0; i < row.size(); ++i) {
                maxima[i % threads] = std::max(maxima[i % threads], row[i]);
            }
            Row shifted = row;
            for (std::size_t i = 0; i < row.size(); ++i) {
                shifted[i] -= maxima[i % threads];
            }
            return softmaxOf(shifted, 0);
        }));
    all.push_back(inEachRow(
        "own-sum",
        "Each element is divided by the sum of just its own thread's terms. Add up those sums over "
        "the whole row, and give the result to every thread.",
        [=](const Row& row) {
            Row terms = termsOf(row, maxOf(row));
            Row sums(threads);
            for (std::size_t i = 0; i < row.size(); ++i) {
                sums[i % threads] += terms[i];
            }
            for (std::size_t i = 0; i < row.size(); ++i) {
                terms[i] /= sums[i % threads];
            }
            return terms;
        }));
}

}  // namespace

std::vector<spec::Mistake> mistakes() {
    std::vector<spec::Mistake> all = {
        inEachRow("no-shift",
                  "The exponentials overflow in rows far above 0, and are all 0 in rows far below. "
                  "Subtract the row's maximum from each element first. If you mean to, then what "
                  "you subtract is not that maximum.",
                  [](const Row& row) { return softmaxOf(row, 0); }),
        inEachRow(
            "maximum-from-zero",
            "In rows far below 0, what is subtracted is so far above the maximum that every "
            "exponential is 0. That happens if the maximum, or a slot that has no element, "
            "starts at 0 or at FLT_MIN, which is positive: use -INFINITY or -FLT_MAX. It also "
            "happens with the maximum of the absolute values.",
            [](const Row& row) { return softmaxOf(row, std::max(0.0, maxOf(row))); }),
        inEachRow("not-divided", "The exponentials are right, but are not divided by their sum.",
                  [](const Row& row) { return termsOf(row, maxOf(row)); }),
        inEachRow("shifted-once",
                  "The maximum is subtracted in the sum, but not in what is divided by it. "
                  "Subtract it in both.",
                  [](const Row& row) {
                      return dividedBy(termsOf(row, 0), sumOf(termsOf(row, maxOf(row))));
                  }),
        inEachRow("shifted-once",
                  "The maximum is subtracted in what is divided, but not in the sum. Subtract it "
                  "in both.",
                  [](const Row& row) {
                      return dividedBy(termsOf(row, maxOf(row)), sumOf(termsOf(row, 0)));
                  }),
        inEachRow("base-two",
                  "Those are powers of 2, not of e. Use expf, or multiply the argument of exp2f by "
                  "log2(e).",
                  [](const Row& row) { return softmaxOf(row, maxOf(row), std::log(2.0)); }),
        {"down-columns", "That is the softmax of each column. It must be of each row.",
         givesColumnsSoftmax},
        {"first-row",
         "Every row gets the softmax of row 0. Row r of `in` starts r * columns elements in.",
         [](const Attempt& attempt) {
             const Row first(attempt.gold.begin(), attempt.gold.begin() + attempt.sizes[1]);
             return givesInEachRow(attempt, [&first](const Row&) -> const Row& { return first; });
         }},
        {"whole-matrix",
         "The whole matrix adds up to 1. Each row needs a maximum and a sum of its own.",
         [](const Attempt& attempt) {
             const Row in = inputOf(attempt);
             return gives(attempt, softmaxOf(in, maxOf(in)));
         }},
    };
    // The rows go down to -2,800, and then jump to -1e38. So the last start stands for all between.
    for (const double start : {-1000.0, -1e30}) {
        all.push_back(inEachRow(
            "maximum-too-high",
            "In the lowest rows, what is subtracted is so far above the maximum that every "
            "exponential is 0. So the maximum, or a slot that has no element, starts too high: a "
            "round number such as -1e9 or -1e30 is not low enough. Use -INFINITY or -FLT_MAX.",
            [start](const Row& row) { return softmaxOf(row, std::max(start, maxOf(row))); }));
    }
    for (std::size_t threads = 32; threads <= 1024; threads *= 2) {
        addMistakesOfThreads(threads, all);
    }
    return all;
}

}  // namespace lab13
