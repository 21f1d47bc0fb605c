// simrun --gpu: what it adds to a run, and what it must leave alone.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "timing/predicting.h"

using Catch::Matchers::ContainsSubstring;

TEST_CASE("A prediction changes no finding, counter or status", "[timing]") {
    const std::string name = GENERATE("small_multiply", "overrun", "null");
    const test::Simulation plain = test::simulate({test::timedProgram(), name});
    test::Simulation timed = test::simulate({"--gpu", "h100", test::timedProgram(), name});
    CHECK_THAT(plain.outcome.err + plain.report.dump(), !ContainsSubstring("predict"));
    CHECK(timed.outcome.status == plain.outcome.status);
    CHECK(timed.report.erase("prediction") == 1);
    CHECK(timed.report.at("launches").at(0).erase("prediction") == 1);
    // Advice is ranked by the prediction, if there is one.
    timed.report.at("launches").at(0).at("advice") = plain.report.at("launches").at(0).at("advice");
    CHECK(timed.report == plain.report);
}

TEST_CASE("A prediction is the same on any number of cores, and is called one", "[timing]") {
    const auto runOn = [](const char* threads) {
        return test::simulate({"--gpu", "H100", test::timedProgram(), "small_multiply"},
                              {{"LAB_SIM_THREADS", threads}});
    };
    const test::Simulation one = runOn("1");
    CHECK(one.report == runOn("3").report);
    CHECK(test::predictionOf(one.report).at("sampled") == false);
    CHECK_THAT(one.outcome.err, ContainsSubstring("predicted: multiply on h100\n"));
}

TEST_CASE("A launch that cannot be predicted says why, and leaves no total", "[timing]") {
    const auto reasonOf = [](const test::Simulation& simulation) -> std::string {
        CHECK_FALSE(simulation.report.at("prediction").contains("microseconds"));
        return test::predictionOf(simulation.report).at("unavailable");
    };
    CHECK_THAT(reasonOf(test::simulate({"--gpu", "h100", test::timedProgram(), "null"})),
               ContainsSubstring("error"));
    CHECK_THAT(reasonOf(test::simulate({"--sample", "--gpu", "t4", test::timedProgram(), "waves"})),
               ContainsSubstring("153600 bytes of shared memory does not fit"));
    const test::ScratchDir scratch;
    const std::string file = scratch.write("old.ini", "like = h100\ncapability = 12\n");
    CHECK_THAT(reasonOf(test::simulate({"--gpu", file, test::timedProgram(), "tiny_copy"})),
               ContainsSubstring("ptxas fails"));
}

TEST_CASE("A program sees the GPU's SMs, and can use them all at once", "[timing]") {
    const test::Simulation simulation =
        test::simulate({"--gpu", "h100", test::timedProgram(), "cooperative"});
    CHECK(simulation.outcome.out == "132");
    CHECK(simulation.outcome.status == 0);
    CHECK(test::microsecondsOf(simulation.report) < 20);
}

TEST_CASE("Copies overlap across streams only from pinned memory", "[timing]") {
    const auto overlapOf = [](const char* name) {
        const nlohmann::json program = test::predicted(name).at("prediction");
        REQUIRE(program.at("timeline").size() == 12);
        double sum = 0;
        for (const nlohmann::json& operation : program.at("timeline")) {
            sum += operation.at("microseconds").get<double>();
        }
        return sum / program.at("microseconds").get<double>();
    };
    CHECK(overlapOf("pinned") > 1.4);
    CHECK(overlapOf("pageable") < 1);
}

TEST_CASE("An unknown GPU is refused before anything runs, with the known ones", "[timing]") {
    const test::Outcome outcome =
        test::run({test::buildDir() / "sim/simrun", "--gpu", "h300", "absent.cu"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, ContainsSubstring("\"h300\"") && ContainsSubstring("a100, h100, h200"));
}

TEST_CASE("Calibrating refuses to measure the simulator", "[timing]") {
    const test::ScratchDir scratch;
    const test::Outcome outcome = test::run(
        {test::buildDir() / "sim/simrun", test::buildDir() / "calibrate", scratch.path()});
    CHECK_THAT(outcome.err, ContainsSubstring("needs an NVIDIA GPU"));
    CHECK(outcome.status == 2);
    CHECK(std::filesystem::is_empty(scratch.path()));
}
