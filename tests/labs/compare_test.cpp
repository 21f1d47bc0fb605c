// The measuring half of `make compare`, and what it concludes.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "labs/lab_runs.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

test::Outcome measureIn(const test::ScratchDir& folder, const std::string& sizes) {
    return test::run(
        {"python3", "-B", "labs/lab5_opencl/compare/measure.py", folder.path(), "--sizes=" + sizes},
        {test::repositoryRoot(), {{"LAB_DEVICE", "sim"}}});
}

// Stands in for one of the three programs. `kernelTimes` is the body of a shell's `case` on the
// size.
void addStandIn(const test::ScratchDir& folder, const std::string& name, const std::string& kind,
                const std::string& kernelTimes) {
    const std::string script =
        folder.write(name, "#!/bin/sh\ncase $1 in " + kernelTimes + " esac\n" +
                               R"(printf '{"device": "%s", "kind": "%s", "kernel_ms": %s, )" +
                               R"("start_up_ms": 0, "transfers_ms": %s}' )" + name + "-device " +
                               kind + " $t " + (name == "cpu" ? "0" : "100") + "\n");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
}

}  // namespace

TEST_CASE("make compare never shows simulator time as a GPU's", "[labs][compare]") {
    const test::ScratchDir folder;
    for (const char* program : {"cpu", "cuda", "opencl"}) {
        std::filesystem::create_symlink(test::buildDir() / "compare" / program,
                                        folder.path() / program);
    }
    const test::Outcome outcome = measureIn(folder, "1001");
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK_THAT(folder.read("compare.txt"),
               ContainsSubstring("(simulated: not GPU time)") && ContainsSubstring("No GPU ran"));

    const auto report = nlohmann::json::parse(folder.read("compare.json"));
    std::vector<std::string> kinds;
    for (const auto& series : report.at("series")) {
        kinds.push_back(series.at("kind"));
        CHECK(series.at("beats_cpu_from").is_null());
        CHECK(series.at("points").at(0).at("size") == 1001);
        CHECK_THAT(outcome.out, ContainsSubstring(" on " + series.at("device").get<std::string>()));
    }
    CHECK(kinds == std::vector<std::string>{"cpu", "simulator", "cpu"});
}

TEST_CASE("A GPU pays from the size after its last loss", "[labs][compare]") {
    const test::ScratchDir folder;
    addStandIn(folder, "cpu", "cpu", "*) t=5;;");
    addStandIn(folder, "cuda", "gpu", "20) t=6;; *) t=4;;");
    addStandIn(folder, "opencl", "gpu", "40) t=5;; *) t=4;;");
    REQUIRE(measureIn(folder, "40 10 30 20").status == 0);

    const auto series = nlohmann::json::parse(folder.read("compare.json")).at("series");
    CHECK(series.at(1).at("beats_cpu_from").at("kernel_ms") == 30);
    CHECK(series.at(1).at("beats_cpu_from").at("transfers_and_kernel_ms").is_null());
    CHECK(series.at(2).at("beats_cpu_from").at("kernel_ms").is_null());
}

TEST_CASE("make compare refuses bad sizes with the limit", "[labs][compare]") {
    const test::ScratchDir folder;
    for (const char* sizes : {"0", "10,20", "1e6", "268435457"}) {
        CHECK_THAT(measureIn(folder, sizes).err, ContainsSubstring("from 1 to 268435456"));
    }
}
