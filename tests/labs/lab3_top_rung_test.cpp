// The kernels that lab 3's top rung chooses from, and the fitting of its cost model.
#include <catch2/generators/catch_generators.hpp>
#include <regex>
#include <sstream>

#include "docs/pages.h"
#include "labs/lab_runs.h"
#include "runtime/device.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

const std::string kCostsFolder = "solutions/lab3_matrix_multiply/costs/";

std::size_t fittedCount(const std::string& pattern) {
    return test::allMatches(test::textOf(kCostsFolder + "fitted.h"), std::regex(pattern)).size();
}

// In the form of measure.cu's rows. A launch of `blocks` takes `start` + `each` * `blocks`.
std::string timedRow(int kernel, int blocks, double start, double each, double error = 1e-8) {
    std::ostringstream row;
    row << blocks << " 1 1 " << kernel << ' ' << start + each * blocks << ' ' << error << " 1 0 0 "
        << blocks << " 0 0 0 0 0 0 0  0 0 0 0 0 0 0 0 0 0 0  0 0 0\n";
    return row.str();
}

}  // namespace

TEST_CASE("Each kernel of lab 3's top rung is right, whole and in slices", "[labs][tensor]") {
    const std::string capability = GENERATE("8.0", "9.0");
    const std::size_t all = fittedCount(R"((\(\),\n))");
    const std::size_t ofHopper = fittedCount("(fusedTiles|panelTiles)");
    const test::Outcome outcome = test::run(
        {test::buildDir() / "sim/simrun", test::buildDir() / "programs/lab3/every_kernel"},
        {{}, {{"LAB_DEVICE", "sim"}, {"LAB_SIM_CAPABILITY", capability}}});
    CAPTURE(capability, outcome.err);
    CHECK(outcome.out == std::to_string(capability == "9.0" ? all : all - ofHopper) + " of " +
                             std::to_string(all) + " kernels are right, and 0 wrong.\n");
    CHECK_THAT(outcome.err, ContainsSubstring(" 0 errors, 0 warnings"));
    CHECK(outcome.status == 0);
}

TEST_CASE("On a GPU, those kernels are clean under compute-sanitizer", "[labs][tensor]") {
    if (course::onSimulator()) {
        SKIP("There is no GPU.");
    }
    const std::string tool = GENERATE("memcheck", "racecheck", "synccheck", "initcheck");
    const test::Outcome outcome =
        test::run({"compute-sanitizer", "--error-exitcode=9", "--tool=" + tool,
                   test::buildDir() / "programs/lab3/every_kernel"},
                  test::withDevice("gpu"));
    CAPTURE(tool, outcome.out, outcome.err);
    CHECK_THAT(outcome.out, ContainsSubstring("and 0 wrong"));
    CHECK(outcome.status == 0);
}

TEST_CASE("make costs finds each kernel's costs, and keeps the right and useful ones", "[labs]") {
    const test::ScratchDir scratch;
    std::string kernels = "X1\n";
    for (const char* name : {"doubleTiles()", "quickToStart()", "slow()", "wrong()"}) {
        kernels += std::string(name) + "\t2\t3\t1\t1\t1\t1\t1\t1\t1\t1\t1\t1\n";
    }
    std::string times;
    for (int blocks = 1; blocks <= 200; ++blocks) {
        times += timedRow(0, blocks, 20, 0.5) + timedRow(1, blocks, 2, 2) +
                 timedRow(2, blocks, 30, 3) + timedRow(3, blocks, 1, 0.1, blocks == 9 ? 0.01 : 0) +
                 timedRow(-1, blocks, 10, 2);
    }
    scratch.write("kernels.tsv", kernels);
    scratch.write("times.tsv", times);
    const auto fetched = test::repositoryRoot() / ".tools/matplotlib/bin/python3";
    const test::Outcome outcome =
        test::run({exists(fetched) ? fetched.string() : "python3", "-B", kCostsFolder + "fit.py",
                   scratch.path(), scratch.path() / "fitted.h"},
                  {test::repositoryRoot()});
    CHECK_THAT(outcome.err, ContainsSubstring("wrong() gave a wrong product"));
    REQUIRE(outcome.status == 0);

    // The name, the cost of a launch, and that of a block.
    const std::string header = test::textOf(scratch.path() / "fitted.h");
    const auto field = [&](const char* pattern) {
        return test::allMatches(header, std::regex(pattern));
    };
    REQUIRE(field(R"(\{(\w+)\(\))") == std::vector<std::string>{"doubleTiles", "quickToStart"});
    const auto launches = field(R"( 2, \{([\d.]+),)");
    const auto blocks = field(R"( 2, \{[\d.]+, 1, 1, ([\d.]+),)");
    CHECK(std::abs(std::stod(launches.at(0)) / 20 - 1) < 0.02);
    CHECK(std::abs(std::stod(launches.at(1)) / 2 - 1) < 0.05);
    CHECK(std::abs(std::stod(blocks.at(0)) / 0.5 - 1) < 0.02);
    CHECK(std::abs(std::stod(blocks.at(1)) / 2 - 1) < 0.02);
}
