#include "runtime/comparison.h"

#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "runtime/poison.h"

using course::compare;
using course::compareExactly;
using course::Tolerance;

TEST_CASE("A value passes within its own tolerance", "[runtime][comparison]") {
    // Four terms of magnitude 2^22 allow an error of 1.
    const Tolerance four(4);
    CHECK(compare({11, 9}, {10, 10}, {0x1p22, 0x1p22}, four).passed());
    CHECK(compare({11.01F, 8.99F}, {10, 10}, {0x1p22, 0x1p22}, four).wrong == 2);
    CHECK(compare({11, 11}, {10, 10}, {0x1p22, 10}, four).wrong == 1);
}

TEST_CASE("NaN and infinity never pass where gold is finite", "[runtime][comparison]") {
    for (const float value : {NAN, INFINITY, -INFINITY, course::poisonedFloats(1)[0]}) {
        CHECK_FALSE(compare({value}, {1}, {1e80}, Tolerance(1 << 28)).passed());
        CHECK_FALSE(compareExactly({value}, {1}).passed());
    }
}

TEST_CASE("An exact comparison allows nothing", "[runtime][comparison]") {
    CHECK(compareExactly({16777216, -0.0F}, {16777216, 0}).passed());
    CHECK_FALSE(compareExactly({16777215}, {16777216}).passed());
}

TEST_CASE("The L1 error is relative to the size of gold", "[runtime][comparison]") {
    CHECK(course::l1Error({4, -7}, {3, -5}) == 3.0 / 8);
    CHECK(course::l1Error({0}, {0}) == 0);
    CHECK(std::isnan(course::l1Error({NAN}, {1})));
}

TEST_CASE("A failure is described by its first wrong values", "[runtime][comparison]") {
    const float poison = course::poisonedFloats(1)[0];
    const auto some =
        compare({1, 5.5F, 3, poison}, {1, 2, 3, 4}, {1, 0x1p23, 1, 0x1p22}, Tolerance(1));
    CHECK(course::describe(some, "P", {2}) ==
          "Wrong values in P: 2 of 4\n"
          "  P[0][1]: expected 2, actual 5.5, allowed error 0.5\n"
          "  P[1][1]: expected 4, actual never written, allowed error 0.25\n");

    CHECK(course::describe(compareExactly({poison, poison}, {1, 2}), "c") ==
          "No answer in c: it still holds the garbage it had on entry.\n");
    CHECK(course::describe(compareExactly({1}, {1}), "c").empty());
}
