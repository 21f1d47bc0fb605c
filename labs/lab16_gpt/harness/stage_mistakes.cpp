// The mistakes within one stage. Most give the right answer to a question that is slightly changed.
#include <algorithm>
#include <numeric>

#include "mistakes.h"
#include "stages.h"

namespace lab16 {
namespace {

using spec::Arrays;
using spec::Attempt;
using spec::Sizes;
using Floats = std::vector<float>;
using Change = std::function<void(Sizes&, Arrays&)>;

std::function<bool(const Attempt&)> givesGold(Row (*gold)(const Sizes&, const Arrays&),
                                              Change change) {
    return [gold, change = std::move(change)](const Attempt& attempt) {
        Sizes sizes = attempt.sizes;
        Arrays inputs = attempt.inputs;
        change(sizes, inputs);
        return givesNumbers(attempt, gold(sizes, inputs), worstErrors);
    };
}

// Element i of the result is valueAt(the old elements, i).
template <typename ValueAt>
void remake(spec::Array& array, ValueAt valueAt) {
    Floats fresh(array.floats().size());
    for (std::size_t i = 0; i < fresh.size(); ++i) {
        fresh[i] = valueAt(array.floats(), i);
    }
    array = fresh;
}

Change zeroing(int input) {
    return [input](Sizes&, Arrays& in) { in[input] = Floats(in[input].floats().size()); };
}

// A layer norm that divides by divisorOf(the sum of the squared deviations, the width).
std::function<bool(const Attempt&)> dividesBy(double (*divisorOf)(double, double)) {
    return [divisorOf](const Attempt& attempt) {
        const Floats& in = attempt.inputs[0].floats();
        const int width = attempt.sizes[1];
        spec::Values out;
        for (auto row = in.begin(); row != in.end(); row += width) {
            const double mean = std::accumulate(row, row + width, 0.0) / width;
            const double squares = std::accumulate(
                row, row + width, 0.0,
                [mean](double sum, double x) { return sum + (x - mean) * (x - mean); });
            for (int i = 0; i < width; ++i) {
                out.push_back((row[i] - mean) / divisorOf(squares, width) *
                                  attempt.inputs[1].floats()[i] +
                              attempt.inputs[2].floats()[i]);
            }
        }
        return attempt.gives(out);
    };
}

// Rounding spoils the variance of a row far from zero, and nothing else. So that row's outputs are
// the right ones times a factor, or NaNs if the variance came out below zero.
bool hasLostVariance(const Attempt& attempt) {
    if (attempt.of.variant != "norm-far") {
        return attempt.gives(attempt.gold);
    }
    const Floats& shift = attempt.inputs[2].floats();
    spec::Values scaled;
    for (std::size_t start = 0; start < attempt.gold.size(); start += shift.size()) {
        double both = 0;
        double gold = 0;
        for (std::size_t i = 0; i < shift.size(); ++i) {
            both += (attempt.actual[start + i] - shift[i]) * (attempt.gold[start + i] - shift[i]);
            gold += std::pow(attempt.gold[start + i] - shift[i], 2);
        }
        for (std::size_t i = 0; i < shift.size(); ++i) {
            scaled.push_back(both / gold * (attempt.gold[start + i] - shift[i]) + shift[i]);
        }
    }
    return attempt.gives(scaled);
}

std::function<bool(const Attempt&)> applies(double (*function)(double)) {
    return [function](const Attempt& attempt) {
        spec::Values out = spec::joined(attempt.inputs[0].floats());
        std::transform(out.begin(), out.end(), out.begin(), function);
        return attempt.gives(out);
    };
}

double geluOfInner(double x, double inner) {
    return 0.5 * x * (1 + std::tanh(std::sqrt(2 / M_PI) * inner));
}

// e^(2z) overflows a float from about x = 10 on, and e^z from 13.
bool overflowsInTanh(const Attempt& attempt) {
    spec::Values out = attempt.gold;
    for (std::size_t i = 0; i < out.size(); ++i) {
        if (std::abs(attempt.inputs[0].floats()[i]) > 10 && std::isnan(attempt.actual[i])) {
            out[i] = NAN;
        }
    }
    return attempt.gives(out);
}

// Swaps each row's keys with its values.
void swapKeysAndValues(Sizes& n, Arrays& in) {
    const std::size_t width = std::size_t{kHeadSize} * n[0];
    remake(in[0], [width](const Floats& old, std::size_t i) {
        const std::size_t part = i / width % 3;
        return old[part == 0 ? i : part == 1 ? i + width : i - width];
    });
}

// What a kernel sees of one of the cache's arrays if it takes the heads to lie `length` apart.
Change packingHeads(std::vector<int> inputs) {
    return [inputs = std::move(inputs)](Sizes& n, Arrays& in) {
        const std::size_t used = std::size_t{kHeadSize} * n[1];
        const std::size_t whole = used + std::size_t{kHeadSize} * n[2];
        for (const int input : inputs) {
            remake(in[input], [=](const Floats& old, std::size_t i) {
                return old[i / whole * used + i % whole];
            });
        }
    };
}

Change scalingQuery(float factor) {
    return [factor](Sizes&, Arrays& in) {
        remake(in[0], [factor](const Floats& old, std::size_t i) { return factor * old[i]; });
    };
}

// A head whose scores are all so far under `start` that exp gives 0 is NaN. The others are right.
std::function<bool(const Attempt&)> hasMaximumFrom(double start) {
    return [start](const Attempt& attempt) {
        constexpr double kUnderflow = -104;
        const Sizes& n = attempt.sizes;
        spec::Values out = attempt.gold;
        for (std::ptrdiff_t head = 0; head < n[0]; ++head) {
            const float* query = attempt.inputs[0].floats().data() + head * kHeadSize;
            const float* key = attempt.inputs[1].floats().data() + head * (n[1] + n[2]) * kHeadSize;
            double largest = -HUGE_VAL;
            for (int position = 0; position < n[1]; ++position, key += kHeadSize) {
                largest =
                    std::max(largest, std::inner_product(key, key + kHeadSize, query, 0.0) / 8);
            }
            if (largest - start < kUnderflow) {
                std::fill_n(out.begin() + head * kHeadSize, kHeadSize, NAN);
            }
        }
        return attempt.gives(out);
    };
}

}  // namespace

Mistakes mistakesOfEmbedding() {
    const auto fromRowZero = [](Sizes& n, Arrays& in) {
        const std::size_t skipped = std::size_t{1} * n[0] * n[2];
        remake(in[2], [skipped](const Floats& old, std::size_t i) {
            return i < skipped ? 0 : old[i - skipped];
        });
    };
    const auto fromTokenZero = [](Sizes& n, Arrays& in) {
        std::vector<int> tokens = in[0].as<int>();
        tokens.insert(tokens.begin(), n[0], 0);
        in[0] = tokens;
    };
    const auto leftOutOf = [](const std::string& index) {
        return "`first` is left out of " + index + ". Row r of the output is position first + r.";
    };
    return {{"no-position", "That is the token's row alone. Add the position's row of ofPositions.",
             givesGold(goldOfEmbedding, zeroing(2))},
            {"first-ignored", leftOutOf("the index into ofPositions"),
             givesGold(goldOfEmbedding, fromRowZero)},
            {"first-ignored", leftOutOf("the index into `tokens`"),
             givesGold(goldOfEmbedding, fromTokenZero)},
            {"first-ignored", leftOutOf("the indices into `tokens` and ofPositions"),
             givesGold(goldOfEmbedding, [](Sizes& n, Arrays&) { n[0] = 0; })}};
}

Mistakes mistakesOfLayerNorm() {
    return {
        {"no-epsilon", "kNormEpsilon is left out. Add it to the variance, under the root.",
         dividesBy([](double squares, double width) { return std::sqrt(squares / width); })},
        {"epsilon-outside", "kNormEpsilon is added to the root. It belongs under it.",
         dividesBy([](double squares, double width) {
             return std::sqrt(squares / width) + kNormEpsilon;
         })},
        {"sample-variance", "The squares are divided by width - 1. Layer norm divides by width.",
         dividesBy([](double squares, double width) {
             return std::sqrt(squares / (width - 1) + kNormEpsilon);
         })},
        {"no-root", "That divides by the variance. Divide by its square root.",
         dividesBy([](double squares, double width) { return squares / width + kNormEpsilon; })},
        {"variance-is-a-sum", "The squares are added up, but not divided by the width.",
         dividesBy([](double squares, double) { return std::sqrt(squares + kNormEpsilon); })},
        {"variance-lost",
         "The variance is wrong, but only in rows far from zero. That happens to the mean of the "
         "squares less the square of the mean, as rounding swamps their difference. Subtract the "
         "mean first, and then square.",
         hasLostVariance}};
}

Mistakes mistakesOfGelu() {
    return {{"gelu-by-erf",
             "That is the exact GELU, with erf. GPT-2 was trained with the formula that has tanh.",
             applies([](double x) { return 0.5 * x * (1 + std::erf(x / std::sqrt(2))); })},
            {"gelu-square", "x is squared in the formula, and should be cubed.",
             applies([](double x) { return geluOfInner(x, x + 0.044715 * x * x); })},
            {"tanh-overflows",
             "Inputs far from zero give NaN. In a tanh that is made of exponentials, those "
             "overflow. Call tanhf.",
             overflowsInTanh}};
}

Mistakes mistakesOfLinear() {
    // A mistake in one of two kernels: the one for up to `few` rows, or the one for more.
    const auto inOneKernel = [](const Change& change, int few, bool isForFew = true) {
        return [=](Sizes& n, Arrays& in) {
            if ((n[0] <= few) == isForFew) {
                change(n, in);
            }
        };
    };
    const auto transposing = [](Sizes& n, Arrays& in) {
        remake(in[1],
               [&n](const Floats& old, std::size_t i) { return old[i % n[2] * n[1] + i / n[2]]; });
    };
    const std::string noBias = "That is the product alone. Add the bias, for one row and for many.";
    Mistakes mistakes{{"no-bias", noBias, givesGold(goldOfLinear, zeroing(2))}};
    // The skeleton gives up to four rows to the kernel for one, and a student may give it only one.
    for (const int few : {1, 4}) {
        for (const bool isForFew : {true, false}) {
            mistakes.push_back({"no-bias", noBias,
                                givesGold(goldOfLinear, inOneKernel(zeroing(2), few, isForFew))});
        }
        mistakes.push_back(
            {"weights-transposed",
             "For one row, the weights are read as outputs by inputs. They are inputs by outputs, "
             "so an output's weights are a column.",
             givesGold(goldOfLinear, inOneKernel(transposing, few))});
    }
    return mistakes;
}

Mistakes mistakesOfAppend() {
    return {{"append-at-zero",
             "The keys and values go to the start of the cache, over the earlier ones. Row r "
             "belongs at position first + r.",
             givesGold(goldOfAppend, [](Sizes& n, Arrays&) { n = {n[0], 0, n[2], n[3] + n[1]}; })},
            {"keys-for-values", "The keys and the values are swapped. In qkv, the keys come first.",
             givesGold(goldOfAppend, swapKeysAndValues)}};
}

Mistakes mistakesOfAttention() {
    const auto halvingQuery = [](Sizes&, Arrays& in) {
        remake(in[0],
               [](const Floats& old, std::size_t i) { return i % kHeadSize < 32 ? old[i] : 0; });
    };
    const std::string packed =
        "The cache's heads are taken to be `length` positions apart. They are `capacity` apart.";
    const std::string tooHigh =
        "In a head of very negative scores, every share is 0 divided by 0. The maximum starts too "
        "high, as at 0, -1e9 or -1e20. Start it at -INFINITY or -FLT_MAX.";
    return {
        {"maximum-too-high", tooHigh, hasMaximumFrom(0)},
        {"maximum-too-high", tooHigh, hasMaximumFrom(-1e20)},
        {"scores-unscaled", "The scores are not divided by 8.",
         givesGold(goldOfAttention, scalingQuery(8))},
        {"scores-over-64", "The scores are divided by 64. Divide by its root, 8.",
         givesGold(goldOfAttention, scalingQuery(0.125F))},
        {"half-a-head",
         "A score has only the first 32 of its 64 products. In a warp, each lane must take two.",
         givesGold(goldOfAttention, halvingQuery)},
        {"length-for-capacity", packed, givesGold(goldOfAttention, packingHeads({1}))},
        {"length-for-capacity", packed, givesGold(goldOfAttention, packingHeads({2}))},
        {"length-for-capacity", packed, givesGold(goldOfAttention, packingHeads({1, 2}))}};
}

Mistakes mistakesOfLogits() {
    const auto ofLaneZero = [](Sizes&, Arrays& in) {
        remake(in[0], [](const Floats& old, std::size_t i) { return i % 32 == 0 ? old[i] : 0; });
    };
    return {{"lanes-not-added",
             "That is lane 0's part of each product. Add up the lanes' parts with sumOverWarp, and "
             "store what it returns.",
             givesGold(goldOfLogits, ofLaneZero)}};
}

}  // namespace lab16
