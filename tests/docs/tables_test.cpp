// The counters and the gains in the handouts and walk-throughs are the grader's and the recorded
// ones. A column of counters is headed "reference", "rung 2" or "experiment 3".
#include <cuda_runtime_api.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>

#include "docs/gradings.h"
#include "grader/corpus.h"

namespace {

using Columns = std::map<std::string, nlohmann::json>;

// Some counters change with the compiler, and the pages give those of CUDA 13.
constexpr bool kIsThePagesCompiler = CUDART_VERSION / 1000 == 13;

const std::map<std::string, std::vector<std::string>> kFieldsOfCounter = {
    {"global loads", {"global_load_requests"}},
    {"sectors loaded", {"global_load_sectors"}},
    {"sectors stored", {"global_store_sectors"}},
    {"shared accesses", {"shared_load_requests", "shared_store_requests"}},
    {"bank conflicts", {"shared_load_conflicts", "shared_store_conflicts"}},
    {"block barriers", {"barriers"}},
    {"global atomics", {"global_atomics"}},
    {"divergent branches", {"divergent_branches"}},
    {"shared atomics", {"shared_atomics"}},
    {"atomic replays", {"global_atomic_replays", "shared_atomic_replays"}},
};

std::string printed(const std::string& counter, const nlohmann::json& counters) {
    long total = 0;
    for (const std::string& field : kFieldsOfCounter.at(counter)) {
        total += counters.at(field).get<long>();
    }
    return std::regex_replace(std::to_string(total), std::regex(R"(\d(?=(\d{3})+$))"), "$&,");
}

std::string columnOf(const std::string& stem) {
    return std::isdigit(stem[0]) != 0 ? "rung " + std::to_string(std::stoi(stem)) : stem;
}

// One field of each file's results in data/bench.
Columns recorded(const std::filesystem::path& file, const std::string& field) {
    const auto report = nlohmann::json::parse(test::textOf(file));
    Columns columns;
    for (const nlohmann::json& result : report.at("results")) {
        columns[columnOf(result.at("name"))] = result.at(field);
    }
    return columns;
}

// The columns whose heading starts so. Returns how many cells they have.
int checkColumns(int lab, const std::string& start, const Columns& truth) {
    int count = 0;
    for (const test::Page& page : {test::handoutOf(lab), test::walkThroughOf(lab)}) {
        for (const test::Table& table : page.tablesHeaded("counter")) {
            for (std::size_t column = 1; column < table[0].size(); ++column) {
                const std::string& heading = table[0][column];
                CAPTURE(page.path, heading);
                CHECK(std::regex_match(heading, std::regex(R"(reference|(rung|experiment) \d+)")));
                for (std::size_t row = 1; row < table.size() && heading.rfind(start, 0) == 0;
                     ++row) {
                    CAPTURE(table[row][0]);
                    CHECK(table[row].at(column) == printed(table[row][0], truth.at(heading)));
                    ++count;
                }
            }
        }
    }
    return count;
}

std::vector<int> labsWithLadders() {
    std::vector<int> labs = test::taughtLabs();
    labs.erase(std::remove_if(labs.begin(), labs.end(),
                              [](int lab) { return test::rungsOf(lab).empty(); }),
               labs.end());
    return labs;
}

double millisecondsAt(const std::string& size, const nlohmann::json& timings) {
    const auto found = std::find_if(timings.begin(), timings.end(),
                                    [&](const auto& timing) { return timing.at("size") == size; });
    REQUIRE(found != timings.end());
    return found->at("median_ms");
}

}  // namespace

// The ladder's own test holds the recorded counters to those that the rungs get today.
TEST_CASE("The pages' counters are the recorded ones, under the grader's names", "[docs]") {
    for (const int lab : labsWithLadders()) {
        const Columns kept =
            recorded("data/bench/lab" + std::to_string(lab) + "_counters.json", "counters");
        CHECK(checkColumns(lab, "reference", kept) > 0);
        CHECK(checkColumns(lab, "rung", kept) > 0);
        const test::Grading& grading = test::referenceGrading(lab);
        if (kIsThePagesCompiler) {
            checkColumns(lab, "reference", {{"reference", grading.report.at("counters")}});
        }
        for (const auto& counter : kFieldsOfCounter) {
            const std::string line =
                counter.first + " " + printed(counter.first, grading.report.at("counters")) + " ";
            CAPTURE(lab, line);
            // The row of these two is left out when both are 0.
            if (line != "shared atomics 0 " && line != "atomic replays 0 ") {
                CHECK(grading.shown().find(line) != std::string::npos);
            }
        }
    }
}

TEST_CASE("Each experiment ends as its walk-through says", "[docs]") {
    std::map<int, Columns> counters;
    for (const test::CorpusEntry& entry : test::readCorpus("tests/docs/experiments")) {
        CAPTURE(entry.lab, entry.name);
        const auto number = test::allMatches(entry.name, std::regex(R"(^experiment-(\d+)$)"));
        if (!number.empty() && entry.verdict != "pass") {
            const auto answers = test::walkThroughOf(entry.lab).itemsUnder("Experiments");
            CHECK(answers.at(std::stoi(number[0]) - 1).find("`" + entry.verdict + "`") !=
                  std::string::npos);
        }
        if (test::isExhaustive()) {
            const test::Grading grading = test::gradeWithoutGpu(entry.lab, entry.text);
            INFO(grading.outcome.out);
            CHECK(test::hasItsVerdict(entry, grading.report));
            for (const std::string& words : entry.words) {
                CAPTURE(words);
                CHECK(grading.shown().find(words) != std::string::npos);
            }
            if (!number.empty()) {
                counters[entry.lab]["experiment " + number[0]] = grading.report.at("counters");
            }
        }
    }
    if (test::isExhaustive() && kIsThePagesCompiler) {
        int cells = 0;
        for (const int lab : test::taughtLabs()) {
            cells += checkColumns(lab, "experiment", counters[lab]);
        }
        CHECK(cells > 0);
    }
}

TEST_CASE("A walk-through's gains are ratios of the recorded times", "[docs]") {
    for (const int lab : labsWithLadders()) {
        const Columns timings = recorded(test::recordedTimings(lab), "timings");
        const test::Table table = test::walkThroughOf(lab).tablesHeaded("times as fast").at(0);
        for (std::size_t row = 1; row < table.size(); ++row) {
            const auto rungs = test::allMatches(table[row][0], std::regex(R"((rung \d+))"));
            for (std::size_t column = 1; column < table[0].size(); ++column) {
                const std::string& size = table[0][column];
                const std::string& cell = table[row].at(column);
                CAPTURE(lab, table[row][0], size);
                const std::size_t point = cell.find('.');
                const std::size_t places = point == std::string::npos ? 0 : cell.size() - point - 1;
                CHECK_THAT(millisecondsAt(size, timings.at(rungs.at(1))) /
                               millisecondsAt(size, timings.at(rungs.at(0))),
                           Catch::Matchers::WithinAbs(std::stod(cell), 0.5 / std::pow(10, places)));
            }
        }
    }
}
