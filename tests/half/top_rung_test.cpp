// The kernels that lab 14's top rung chooses from, with Hopper's instructions and without.
#include <catch2/generators/catch_generators.hpp>

#include "labs/lab_runs.h"
#include "runtime/device.h"

using Catch::Matchers::ContainsSubstring;

TEST_CASE("Each kernel of lab 14's top rung is right, whole and in slices", "[lab14][tensor]") {
    const auto [program, verdict] = GENERATE(table<std::string, std::string>(
        {{"every_kernel",
          "35 kernels are right, and 0 wrong. Large squares get tiles of 128 x 256"},
         {"without_hopper",
          "14 kernels are right, and 0 wrong. Large squares get tiles of 128 x 128"}}));
    const test::Outcome outcome =
        test::run({test::buildDir() / "sim/simrun", test::buildDir() / "programs/lab14" / program},
                  test::withDevice("sim"));
    CAPTURE(program, outcome.err);
    CHECK(outcome.out == verdict + ".\n");
    CHECK_THAT(outcome.err, ContainsSubstring(" 0 errors, 0 warnings"));
    CHECK(outcome.status == 0);
}

TEST_CASE("On a GPU, lab 14's kernels are clean under compute-sanitizer", "[lab14][tensor]") {
    if (course::onSimulator()) {
        SKIP("There is no GPU.");
    }
    const std::string tool = GENERATE("memcheck", "racecheck", "synccheck");
    const test::Outcome outcome =
        test::run({"compute-sanitizer", "--error-exitcode=9", "--tool=" + tool,
                   test::buildDir() / "programs/lab14/every_kernel"},
                  test::withDevice("gpu"));
    CAPTURE(tool, outcome.out, outcome.err);
    CHECK_THAT(outcome.out, ContainsSubstring("and 0 wrong"));
    CHECK(outcome.status == 0);
}
