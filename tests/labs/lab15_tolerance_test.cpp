// Lab 15's gold is right, every sound order of an attention passes, and a lost key fails.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>
#include <numeric>

#include "labs/lab15_attention/harness/inputs.h"

namespace {

struct AttentionCase {
    spec::Arrays arrays;
    lab15::Inputs in;
    std::vector<double> gold = lab15::computeGold(in);
    std::vector<double> allowed;

    AttentionCase(const std::string& variant, const spec::Sizes& sizes, spec::Random& random)
        : arrays(lab15::generate({spec::casesOf(variant, {sizes})[0], sizes}, random)),
          in(lab15::inputsIn(arrays, sizes)),
          allowed(lab15::computeAllowedErrors(in, lab15::hasExactScores(variant))) {}

    [[nodiscard]] std::vector<std::size_t> keysOf(std::size_t row) const {
        std::vector<std::size_t> keys(row - in.headOf(row) + 1);
        std::iota(keys.begin(), keys.end(), in.headOf(row));
        return keys;
    }

    [[nodiscard]] bool passes(std::size_t row, const std::vector<double>& out) const {
        for (std::size_t d = 0, i = row * lab15::kColumns; d < out.size(); ++d, ++i) {
            if (!(std::abs(out[d] - gold[i]) <= allowed[i])) {
                return false;
            }
        }
        return true;
    }
};

using Rounding = double (*)(double);

double toNearestFloat(double value) {
    return static_cast<float>(value);
}

// As a tensor core adds.
double towardsZero(double value) {
    const auto nearest = static_cast<float>(value);
    return std::abs(nearest) > std::abs(value) ? std::nextafter(nearest, 0.0F) : nearest;
}

// An online softmax over these keys in this order, with the dot products from `firstColumn` round.
std::vector<double> attendInOrder(const lab15::Inputs& in, std::size_t row,
                                  const std::vector<std::size_t>& keys, std::size_t firstColumn,
                                  Rounding round) {
    constexpr std::size_t kWidth = lab15::kColumns;
    const auto fastExp = [](double x) -> double {
        return std::exp2(static_cast<float>(x) * 1.44269504F);
    };
    double maximum = -INFINITY;
    double total = 0;
    std::vector<double> sums(kWidth);
    for (const std::size_t key : keys) {
        double score = 0;
        for (std::size_t i = 0; i < kWidth; ++i) {
            const std::size_t d = (firstColumn + i) % kWidth;
            score =
                round(score + round(double{in.q[row * kWidth + d]} * in.k[key * kWidth + d]) / 8);
        }
        const double shrink = fastExp(maximum - std::max(maximum, score));
        maximum = std::max(maximum, score);
        const double weight = fastExp(score - maximum);
        total = round(round(total * shrink) + weight);
        for (std::size_t d = 0; d < kWidth; ++d) {
            sums[d] = round(round(sums[d] * shrink) + round(weight * in.v[key * kWidth + d]));
        }
    }
    for (double& sum : sums) {
        sum = round(sum / total);
    }
    return sums;
}

}  // namespace

TEST_CASE("Lab 15's gold masks later keys, scales the scores and keeps heads apart",
          "[labs][lab15]") {
    using Catch::Matchers::WithinRel;
    constexpr std::size_t kWidth = lab15::kColumns;
    std::vector<float> q(4 * kWidth);
    std::vector<float> k(4 * kWidth);
    std::vector<float> v(4 * kWidth);
    for (std::size_t row = 0; row < 4; ++row) {
        q[row * kWidth + 63] = 8;
        k[row * kWidth + 63] = std::vector{1000.0F, 1001.0F, -1000.0F, -1000.0F}[row];
        v[row * kWidth + 5] = std::vector{1.0F, 0.0F, 4.0F, 10.0F}[row];
    }
    const std::vector<double> gold = lab15::computeGold({q, k, v, 2});
    CHECK(gold[5] == 1);
    CHECK_THAT(gold[kWidth + 5], WithinRel(0.2689414213699951, 1e-14));  // 1 / (1 + e)
    CHECK(gold[2 * kWidth + 5] == 4);
    CHECK(gold[3 * kWidth + 5] == 7);
    CHECK(std::count(gold.begin(), gold.end(), 0) == 4 * (kWidth - 1));
}

TEST_CASE("In lab 15, any order of the keys and of a score's terms passes", "[labs][lab15]") {
    const std::string variant = GENERATE("", "far", "farther", "rising", "falling", "scaled");
    spec::Random random(1);
    const AttentionCase each(variant, {2, 139}, random);
    for (const std::size_t row : {0, 1, 2, 64, 137, 138, 139, 140, 277}) {
        std::vector<std::size_t> keys = each.keysOf(row);
        for (std::size_t order = 0; order < 4; ++order) {
            CAPTURE(variant, row, order);
            CHECK(each.passes(row, attendInOrder(each.in, row, keys, 21 * order, toNearestFloat)));
            CHECK(each.passes(row, attendInOrder(each.in, row, keys, 21 * order, towardsZero)));
            std::reverse(keys.begin(), keys.end());
            if (order > 0) {
                std::shuffle(keys.begin(), keys.end(), random);
            }
        }
    }
}

// The last two rows have the most keys, so each of theirs weighs least. Without a key of weight w,
// the answer is (gold - w * value) / (1 - w).
TEST_CASE("In lab 15, the loss of any one key fails", "[labs][lab15]") {
    const auto [variant, length] =
        GENERATE(table<std::string, int>({{"", 2}, {"", 512}, {"far", 101}, {"scaled", 37}}));
    spec::Random random(2);
    const AttentionCase each(variant, {1, length + 1}, random);
    for (const std::size_t row : {length - 1, length}) {
        double total = 0;
        for (const std::size_t key : each.keysOf(row)) {
            total += std::exp(each.in.score(row, key));
        }
        for (const std::size_t key : each.keysOf(row)) {
            const double weight = std::exp(each.in.score(row, key)) / total;
            std::vector<double> out(lab15::kColumns);
            for (std::size_t d = 0; d < out.size(); ++d) {
                out[d] =
                    (each.gold[row * out.size() + d] - weight * each.in.v[key * out.size() + d]) /
                    (1 - weight);
            }
            CAPTURE(variant, row, key);
            CHECK(!each.passes(row, out));
        }
    }
}
