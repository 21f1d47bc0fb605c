// Advice on speed, from the counters alone and from the timing model.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "docs/pages.h"
#include "sim/simulate.h"

namespace {

using Catch::Matchers::ContainsSubstring;

// With no GPU's name, the advice is ranked by the counters alone.
nlohmann::json adviceOn(const std::string& name, const std::string& gpu) {
    const test::Simulation simulation = test::simulate(
        {"--sample", test::buildDir() / "sim/profile/kernels", name}, {{"LAB_SIM_GPU", gpu}});
    INFO(simulation.outcome.err);
    REQUIRE(simulation.outcome.status == 0);
    const nlohmann::json& launch = simulation.report.at("launches").at(0);
    REQUIRE(launch.contains("prediction") == !gpu.empty());
    return launch.at("advice");
}

int lineMarked(const std::string& word) {
    const std::string source = test::textOf("tests/profile/kernels.cu");
    const std::size_t at = source.find("  // " + word + "\n");
    REQUIRE(at != std::string::npos);
    return 1 + std::count(source.begin(), source.begin() + at, '\n');
}

std::string firstAdvice(const std::string& name, const std::string& gpu, const std::string& word) {
    const nlohmann::json advice = adviceOn(name, gpu);
    CAPTURE(name, gpu, advice);
    REQUIRE(!advice.empty());
    CHECK(advice[0].at("line") == lineMarked(word));
    return advice[0].at("message");
}

}  // namespace

TEST_CASE("A gather is not described as a stride", "[profile]") {
    const std::string gpu = GENERATE("", "h100");
    for (const char* name : {"random-gather", "hashed-gather"}) {
        CHECK_THAT(firstAdvice(name, gpu, "gather"),
                   ContainsSubstring("That is a gather") && !ContainsSubstring("bytes apart"));
    }
    CHECK_THAT(firstAdvice("transpose", gpu, "transpose"),
               ContainsSubstring("16384 bytes apart") && ContainsSubstring("a tile in shared"));
}

TEST_CASE("A histogram that is private to its block is not told to make fewer atomics",
          "[profile]") {
    const std::string gpu = GENERATE("", "h100");
    CAPTURE(gpu);
    CHECK_THAT(firstAdvice("global-histogram", gpu, "contended"),
               ContainsSubstring("Combine values within the block"));
    for (const char* name : {"private-histogram", "private-histogram-of-many-blocks"}) {
        CHECK_THAT(adviceOn(name, gpu).dump(),
                   !ContainsSubstring("atomic") && !ContainsSubstring("same address"));
    }
    CHECK_THAT(adviceOn("private-histogram", gpu).dump(), !ContainsSubstring("fewer blocks"));
}

TEST_CASE("A merge by one thread is told to share the bins out", "[profile]") {
    CHECK_THAT(firstAdvice("merge-by-one-thread", "h100", "merge"),
               ContainsSubstring("Share them out") && !ContainsSubstring("fewer blocks"));
}

TEST_CASE("A conflict between the rows of a narrow block is not blamed on a stride", "[profile]") {
    CHECK_THAT(firstAdvice("narrow-block", GENERATE("", "h100"), "narrow"),
               ContainsSubstring("only 16 threads wide") && !ContainsSubstring("bytes apart"));
}

TEST_CASE("Doubles are named where they slipped in, and not where they are meant", "[profile]") {
    const std::string gpu = GENERATE("", "t4", "h100");
    CAPTURE(gpu);
    CHECK_THAT(firstAdvice("doubles-by-accident", gpu, "doubles"),
               ContainsSubstring("computes in double precision"));
    for (const char* name : {"doubles-as-data", "doubles-for-a-sum"}) {
        CHECK_THAT(adviceOn(name, gpu).dump(), !ContainsSubstring("double precision"));
    }
}

TEST_CASE("Advice is ranked by its saving, and silent where that is small", "[profile]") {
    const std::string gpu = GENERATE("", "h100");
    const nlohmann::json advice = adviceOn("two-faults", gpu);
    CAPTURE(gpu, advice);
    REQUIRE(advice.size() >= 2);
    CHECK(advice[0].at("line") == lineMarked("stride"));
    CHECK(advice[0].at("saving") > advice[1].at("saving"));
    CHECK(adviceOn("stride-that-costs-little", gpu) == nlohmann::json::array());
    CHECK_THAT(firstAdvice("divergence", gpu, "divergence"), ContainsSubstring("warp divergence"));
}

TEST_CASE("A job left to the first thread gets advice only if it is most of the work",
          "[profile]") {
    const std::string gpu = GENERATE("", "h100");
    CAPTURE(gpu);
    CHECK_THAT(adviceOn("first-thread-does-little", gpu).dump(), !ContainsSubstring("idle"));
    CHECK_THAT(firstAdvice("first-thread-does-most", gpu, "first thread"),
               ContainsSubstring("to a single thread"));
}
