// Under lab 13's tolerance every sound way to a softmax passes, and a lost term fails.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_vector.hpp>
#include <random>

#include "labs/lab13_softmax/harness/gold.h"

namespace {

using Scores = std::vector<float>;

Scores scoresOf(std::size_t columns, float least, float most) {
    std::mt19937 random(columns);
    Scores scores(columns);
    for (float& score : scores) {
        score = least + (most - least) * 0x1p-24F * static_cast<float>(random() >> 8);
    }
    return scores;
}

template <typename Softmax>
bool isWithinTolerance(const Scores& scores, Softmax softmax) {
    const std::vector<double> gold = lab13::computeGold(scores, scores.size());
    const std::vector<double> allowed = lab13::allowedErrors(scores, scores.size(), gold);
    for (std::size_t i = 0; i < scores.size(); ++i) {
        if (!(std::abs(softmax(scores[i]) - gold[i]) <= allowed[i])) {
            return false;
        }
    }
    return true;
}

// One chain of additions, which is the longest that there can be.
float sumOfExponentials(const Scores& scores, float shift) {
    float sum = 0;
    for (const float score : scores) {
        sum += std::exp(score - shift);
    }
    return sum;
}

void checkSoundWays(const Scores& scores) {
    const float top = *std::max_element(scores.begin(), scores.end());
    const float sum = sumOfExponentials(scores, top);
    CHECK(isWithinTolerance(scores, [&](float x) { return std::exp(x - top) * (1 / sum); }));
    CHECK(isWithinTolerance(scores, [&](float x) { return std::exp(x - (top + std::log(sum))); }));

    constexpr float kLog2e = 1.442695041F;
    float runningMax = -FLT_MAX;
    float runningSum = 0;
    for (const float score : scores) {
        const float larger = std::max(runningMax, score * kLog2e);
        runningSum =
            runningSum * std::exp2(runningMax - larger) + std::exp2(score * kLog2e - larger);
        runningMax = larger;
    }
    CHECK(isWithinTolerance(
        scores, [&](float x) { return std::exp2(x * kLog2e - runningMax) / runningSum; }));
}

}  // namespace

TEST_CASE("Lab 13's gold takes each row by itself, however far from zero", "[labs][gold]") {
    const double e = std::exp(1.0);
    CHECK_THAT(
        lab13::computeGold({5000, 5001, -3e38F, -3e38F}, 2),
        Catch::Matchers::Approx(std::vector{1 / (1 + e), e / (1 + e), 0.5, 0.5}).epsilon(1e-14));
}

TEST_CASE("In lab 13, every sound order of operations passes", "[labs][lab13]") {
    for (const std::size_t columns : {1, 2, 37, 2053, 70001}) {
        for (const auto& [least, most] :
             {std::pair(-3.0F, 3.0F), {0, 0}, {2797, 2803}, {-2803, -2797}, {-60, 60}}) {
            CAPTURE(columns, least);
            Scores scores = scoresOf(columns, least, most);
            checkSoundWays(scores);
            std::sort(scores.begin(), scores.end());
            checkSoundWays(scores);
            std::reverse(scores.begin(), scores.end());
            checkSoundWays(scores);
        }
    }
}

TEST_CASE("In lab 13's lowest rows, sound ways pass and zeros do not", "[labs][lab13]") {
    for (const std::size_t columns : {1, 2, 2053}) {
        CAPTURE(columns);
        Scores scores(columns, lab13::kLowest);
        scores.back() /= columns > 1 ? 2 : 1;
        checkSoundWays(scores);
        CHECK(!isWithinTolerance(scores, [](float) { return 0.0F; }));
    }
}

// A plain row of up to 100 has no case of zeros beside it.
TEST_CASE("In lab 13, the loss of even the smallest term fails", "[labs][lab13]") {
    for (const Scores& scores : {scoresOf(5, -3, 3), scoresOf(77, -3, 3), scoresOf(100, -3, 3),
                                 Scores(101), Scores(70001)}) {
        CAPTURE(scores.size());
        const float top = *std::max_element(scores.begin(), scores.end());
        const float smallest = std::exp(*std::min_element(scores.begin(), scores.end()) - top);
        const float sum = sumOfExponentials(scores, top) - smallest;
        CHECK(!isWithinTolerance(scores, [&](float x) { return std::exp(x - top) / sum; }));
    }
}
