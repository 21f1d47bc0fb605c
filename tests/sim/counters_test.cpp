#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "sim/simulate.h"

namespace {

using Catch::Matchers::ContainsSubstring;

nlohmann::json launchesOf(const char* name) {
    return test::simulate({test::caseProgram("correct_counted"), name}).report.at("launches");
}

}  // namespace

TEST_CASE("Reading along rows costs a sector a thread, and gets advice", "[sim]") {
    const nlohmann::json launches = launchesOf("rows-and-columns");
    REQUIRE(launches.size() == 2);
    const nlohmann::json& rows = launches[0];
    CHECK(rows.at("kernel") == "sumRows");
    CHECK(rows.at("global_load_requests") == 2 * 64);
    CHECK(rows.at("global_load_sectors") == 64 * 64);
    CHECK(rows.at("global_store_sectors") == 64 * 4 / 32);
    CHECK(rows.at("flops") == 2 * 64 * 64);
    REQUIRE(rows.at("advice").size() == 1);
    CHECK_THAT(rows.at("advice")[0].at("message"),
               ContainsSubstring("Line 9 uses 4 of every 32 bytes") &&
                   ContainsSubstring("256 bytes apart"));

    const nlohmann::json& columns = launches[1];
    CHECK(columns.at("global_load_sectors") == 64 * 64 * 4 / 32);
    CHECK(columns.at("advice").empty());
}

TEST_CASE("A column of a shared tile lies in one bank, unless it is padded", "[sim]") {
    const nlohmann::json launches = launchesOf("transposes");
    REQUIRE(launches.size() == 2);
    CHECK(launches[0].at("shared_load_conflicts") == 32 * 31);
    CHECK(launches[0].at("shared_store_conflicts") == 0);
    CHECK(launches[0].at("barriers") == 1);
    CHECK_THAT(launches[0].at("advice").dump(),
               ContainsSubstring("Line 32 has a 32-way bank conflict"));
    CHECK(launches[1].at("shared_load_conflicts") == 0);
    CHECK(launches[1].at("advice").empty());
}

TEST_CASE("Divergent branches and atomics are counted at their lines", "[sim]") {
    const nlohmann::json launch = launchesOf("divergence-and-atomics").at(0);
    std::map<int, nlohmann::json> lines;
    for (const nlohmann::json& line : launch.at("lines")) {
        lines[line.at("line")] = line;
    }
    CHECK(lines.at(42).at("divergent_branches") == 16 * 4);
    CHECK(lines.at(43).at("global_atomics") == 16 * 64);
    CHECK(lines.at(43).at("global_atomic_replays") == 16 * 4 * 15);
    // Beside those atomics, the idle lanes cost too little to be named.
    REQUIRE(launch.at("advice").size() == 1);
    CHECK_THAT(launch.at("advice").dump(), ContainsSubstring("Line 43 makes 1024 atomic"));
}

TEST_CASE("LAB_SIM_COUNTERS=1 prints a table of the lines", "[sim]") {
    const test::Simulation simulation = test::simulate(
        {test::caseProgram("correct_counted"), "transposes"}, {{"LAB_SIM_COUNTERS", "1"}});
    CHECK_THAT(simulation.outcome.err,
               ContainsSubstring("Counters of transpose<0>, over 1 launch:") &&
                   Catch::Matchers::Matches(R"([^]* 32 +128 +992 .* correct_counted.cu:32\n[^]*)"));
}
