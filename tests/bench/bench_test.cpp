// The parts of `make bench` that need no GPU.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "bench/statistics.h"
#include "support/paths.h"
#include "support/process.h"

namespace {

using Catch::Matchers::ContainsSubstring;

std::string refusalOf(const std::string& option) {
    // A build folder of its own, so that this make cannot disturb the one that runs the tests.
    const std::string build =
        test::buildDir().lexically_relative(test::repositoryRoot()) / "refusals";
    const test::Outcome outcome = test::run({"make", "bench", "BUILD=" + build, option},
                                            {test::repositoryRoot(), {{"LAB_DEVICE", "sim"}}});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.out + outcome.err, !ContainsSubstring("cublas"));
    return outcome.err;
}

}  // namespace

TEST_CASE("One slow sample moves neither the median nor the spread", "[bench]") {
    const course::Summary summary = course::summarize({5, 1000, 3, 4, 2});
    CHECK(summary.median == 4);
    CHECK(summary.spread == 0.5);
    CHECK(summary.count == 5);
}

TEST_CASE("Quantiles between two samples are interpolated", "[bench]") {
    const course::Summary two = course::summarize({3, 1});
    CHECK(two.median == 2);
    CHECK(two.spread == 0.5);
    const course::Summary one = course::summarize({7});
    CHECK(one.median == 7);
    CHECK(one.spread == 0);
}

TEST_CASE("make bench says why it cannot run", "[bench]") {
    CHECK_THAT(refusalOf("LAB=3"), ContainsSubstring("Timings need a GPU"));
    CHECK_THAT(refusalOf("LAB=0"), ContainsSubstring("LAB=0 has no benchmark"));
    CHECK_THAT(refusalOf("JSON=out.json"), ContainsSubstring("JSON= takes the results of one lab"));
    CHECK_THAT(refusalOf("SOLUTION=1"), ContainsSubstring("Leave out SOLUTION="));
}
