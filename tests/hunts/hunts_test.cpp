// Each hunt hides its bug from a GPU, and shows it to the simulator until it is fixed.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <set>

#include "runtime/device.h"
#include "sim/simulate.h"

namespace {

constexpr const char* kRightAnswer = "The answer is right.\n";
constexpr int kRunsOnGpu = 20;

struct Hunt {
    std::string name;
    std::string kind;
    std::string source;
};

const std::vector<Hunt> kHunts{
    {"1_resample", "out-of-bounds", "const float to = samples[right];"},
    {"2_histogram", "uninitialized-read", "atomicAdd(&counts[pixels[i]], 1);"},
    {"3_running_totals", "race", "totals[mine] += totals[mine - back];"},
    {"4_above_average", "race", "return parts[0];"},
    {"5_line_numbers", "race", "line += breaks[page];"},
    {"6_brighten", "race", "pixels[i] = table[pixels[i]];"},
};

std::string programOf(const Hunt& hunt, const std::string& variant) {
    return test::buildDir() / "programs/hunts" / variant / hunt.name;
}

int lineOfBug(const Hunt& hunt) {
    const std::string original = test::buildDir() / "skeletons/hunts" / (hunt.name + ".cu");
    return std::stoi(test::run({"grep", "-nF", hunt.source, original}).out);
}

}  // namespace

TEST_CASE("No hunt is left out of these tests", "[hunts]") {
    std::set<std::string> names{"README", "kernels"};
    for (const Hunt& hunt : kHunts) {
        names.insert(hunt.name);
    }
    std::set<std::string> found;
    for (const auto& entry :
         std::filesystem::directory_iterator(test::repositoryRoot() / "solutions/hunts")) {
        found.insert(entry.path().stem());
    }
    CHECK(found == names);
}

TEST_CASE("The simulator finds a hunt's one bug, at its line", "[hunts]") {
    const Hunt hunt = GENERATE(from_range(kHunts));
    const test::Simulation simulation = test::simulate({programOf(hunt, "original")});
    INFO(hunt.name << "\n" << simulation.outcome.err);
    REQUIRE(simulation.report.at("findings").size() == 1);
    const nlohmann::json& finding = simulation.report.at("findings")[0];
    CHECK(finding.at("kind") == hunt.kind);
    CHECK(finding.at("severity") == "error");
    CHECK(finding.at("line") == lineOfBug(hunt));
}

TEST_CASE("A fixed hunt is right, and the simulator finds nothing", "[hunts]") {
    const Hunt hunt = GENERATE(from_range(kHunts));
    const test::Simulation simulation = test::simulate({programOf(hunt, "solution")});
    INFO(hunt.name << "\n" << simulation.outcome.err);
    CHECK(simulation.report.at("findings").empty());
    CHECK(simulation.outcome.out == kRightAnswer);
    CHECK(simulation.outcome.status == 0);
}

TEST_CASE("On a GPU, a hunt gives the right answer, fixed or not", "[hunts]") {
    if (course::onSimulator()) {
        SKIP("There is no GPU.");
    }
    const Hunt hunt = GENERATE(from_range(kHunts));
    INFO(hunt.name);
    CHECK(test::run({programOf(hunt, "solution")}).out == kRightAnswer);

    // Each run is a process of its own, as a student's is.
    std::map<std::string, int> outputs;
    for (int run = 0; run < kRunsOnGpu; ++run) {
        const test::Outcome outcome = test::run({programOf(hunt, "original")});
        ++outputs[outcome.out + outcome.err];
    }
    CAPTURE(nlohmann::json(outputs).dump());
    CHECK(outputs[kRightAnswer] == kRunsOnGpu);
}
