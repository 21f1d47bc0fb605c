#include "runtime/inputs.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

TEST_CASE("Fractions come from the engine that the standard fixes", "[runtime][inputs]") {
    // The C++ standard gives 4123659995 as the 10,000th output of mt19937 from seed 5489.
    const std::vector<float> values = course::randomFractions(10000, 5489);
    CHECK(static_cast<unsigned>(values.back() * 0x1p24F) == 4123659995U >> 8);
    CHECK(*std::min_element(values.begin(), values.end()) >= 0);
    CHECK(*std::max_element(values.begin(), values.end()) < 1);
    CHECK(course::randomFractions(4, 1) != course::randomFractions(4, 2));
}

TEST_CASE("Whole numbers are all 1 or 2 in vectors up to 2^22 long", "[runtime][inputs]") {
    const std::vector<float> values = course::randomWholeNumbers(2, 1 << 22, 1);
    const long ones = std::count(values.begin(), values.end(), 1.0F);
    const long twos = std::count(values.begin(), values.end(), 2.0F);
    CHECK(ones + twos == 2 << 22);
    CHECK(std::min(ones, twos) > 4000000);
}

TEST_CASE("Longer vectors thin out, but keep their last element", "[runtime][inputs]") {
    for (const long length : {(1 << 22) + 1, 3 << 22, (3 << 22) + 1}) {
        const std::vector<float> values = course::randomWholeNumbers(1, length, 1);
        const long terms = length - std::count(values.begin(), values.end(), 0.0F);
        CHECK(4 * terms <= 1 << 24);
        CHECK(terms > 1 << 20);
        CHECK(values.back() != 0);
    }
}
