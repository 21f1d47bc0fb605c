// `make bench` with no GPU, from the grader's predictions to the tables.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "docs/pages.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

std::string scriptOutput(const std::string& script, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"python3", "-B", "common/course/" + script});
    const test::Outcome outcome = test::run(arguments, {test::repositoryRoot()});
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return std::regex_replace(outcome.out, std::regex(R"(\s+)"), " ");
}

// A library that takes 10 us on the GPU X1 at the size "1000 back", and rungs that take 40 and 20.
// In a unit of the lab's own, a run does 3 of them.
nlohmann::json recordOfX1(const std::string& unit) {
    auto record = nlohmann::json::parse(R"({"lab": 7, "device": "gpu",
        "hardware": {"gpu": "X1"}, "results": [], "sizes": [
        {"size": "1000 forth", "bytes": 8e6, "flops": 0},
        {"size": "1000 back", "bytes": 8e6, "flops": 0}]})");
    record["unit"] = unit;
    for (const auto& [name, time] : {std::pair("peer", 0.01), {"1_slow", 0.04}, {"2_fast", 0.02}}) {
        record["results"].push_back(
            {{"name", name},
             {"file", name[0] == 'p' ? nlohmann::json() : "rung.cu"},
             {"skipped", nullptr},
             {"timings",
              {{{"median_ms", 99}}, {{"median_ms", time}, {"throughput", 3000 / time}}}}});
    }
    return record;
}

// Of files with these times on that GPU. One with no time cannot be predicted.
std::string tablesFor(const std::string& gpu,
                      const std::vector<std::pair<std::string, double>>& times,
                      const std::string& unit = "GB/s") {
    auto report = nlohmann::json::parse(R"({"lab": 7, "device": "sim", "results": [],
        "sizes": [{"size": "1000-back", "bytes": 8e6, "flops": 0}]})");
    report["gpu"] = {{"gpu", "x"}, {"name", gpu}, {"measured", gpu == "X1"}};
    for (const auto& [name, time] : times) {
        nlohmann::json prediction{{"size", "1000-back"},
                                  {"microseconds", time},
                                  {"bound", "dram"},
                                  {"sampled", true},
                                  {"occupancy", 0.5}};
        if (time == 0) {
            prediction = {{"size", "1000-back"}, {"unavailable", "It is too odd."}};
        }
        report["results"].push_back({{"name", name},
                                     {"file", "any.cu"},
                                     {"skipped", nullptr},
                                     {"predictions", nlohmann::json::array({prediction})}});
    }
    const test::ScratchDir scratch;
    const auto recorded =
        scratch.write("recorded/lab7_x1.json", recordOfX1(unit).dump()).parent_path();
    return scriptOutput("bench_predictions.py",
                        {"--recorded", recorded, scratch.write("lab7.json", report.dump())});
}

}  // namespace

TEST_CASE("Predicted rungs stand beside the library's recorded time", "[profile]") {
    CHECK_THAT(tablesFor("X1", {{"1_slow", 80}, {"2_odd", 0}, {"3_fast", 16}, {"yours", 32}}),
               ContainsSubstring("peer 10.0 us 800 1.00 not predicted: recorded on X1") &&
                   ContainsSubstring("yours 32.0 us* 250 0.31 50% DRAM bandwidth") &&
                   ContainsSubstring("2_odd cannot be predicted at 1000-back. It is too odd.") &&
                   ContainsSubstring("reached 1_slow. The next rung, 3_fast, is 2.00 times"));
}

TEST_CASE("A predicted speed is in the lab's own unit, if it has one", "[profile]") {
    CHECK_THAT(tablesFor("X1", {{"yours", 30}}, "tokens/s"),
               ContainsSubstring("predicted tokens/s") &&
                   ContainsSubstring("yours 30.0 us* 100,000 0.33"));
}

TEST_CASE("Without the solutions, a predicted time is set among the recorded rungs", "[profile]") {
    CHECK_THAT(tablesFor("X1", {{"yours", 30}}),
               ContainsSubstring("2_fast 20.0 us 400 0.50 not predicted: recorded on X1") &&
                   ContainsSubstring("reached 1_slow. The next rung, 2_fast, is 1.50 times"));
    CHECK_THAT(tablesFor("Y2", {{"yours", 30}}),
               ContainsSubstring("Y2 (from data sheets, unchecked)") &&
                   ContainsSubstring("yours 30.0 us* 267 50%") && !ContainsSubstring("reached"));
}

TEST_CASE("Each lab's predicted sizes have the library's time on an H100", "[profile][slow]") {
    for (const int lab : test::taughtLabs()) {
        if (test::rungsOf(lab).empty()) {
            continue;
        }
        CAPTURE(lab);
        const test::ScratchDir scratch;
        const std::string json = scratch.path() / "lab.json";
        scriptOutput("bench_counters.py",
                     {"--grader", test::buildDir() / "grade/grader", "--json", json, "--gpu",
                      "h100", std::to_string(lab), test::settingOf(lab, "rubric.json"), "reference",
                      test::referenceOf(lab)});
        const auto report = nlohmann::json::parse(scratch.read("lab.json"));
        const std::string tables =
            scriptOutput("bench_predictions.py", {"--recorded", "data/bench", json});
        INFO(tables);
        CHECK(report["results"][0]["counters"].at("instructions") > 0);
        // make grade takes the first size. A later one may say why it cannot be predicted.
        CHECK(report["results"][0]["predictions"][0].contains("microseconds"));
        const std::size_t sizes =
            test::allMatches(tables, std::regex("(occupancy) limited by")).size();
        CHECK(test::allMatches(tables, std::regex("(share) occupancy")).size() == sizes);
    }
}
