// LAB_DEVICE, as a lab program meets it.
#include <algorithm>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "labs/lab_runs.h"
#include "support/scratch.h"

namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

test::Outcome runWithoutGpu(const std::string& device) {
    return test::runLab("lab0/reference", {},
                        {{}, {{"LAB_DEVICE", device}, {"CUDA_VISIBLE_DEVICES", "-1"}}});
}

// A copy of a lab program whose simulator folder is "sim" in the working directory.
std::string programWithSimulatorHere() {
    std::ifstream original(test::buildDir() / "programs/lab0/reference", std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(original), {});
    const std::string folder = (test::buildDir() / "sim").string() + '\0';
    const std::size_t at = bytes.find(folder);
    REQUIRE(at != std::string::npos);
    const std::string relative = "." + std::string(folder.size() - 5, '/') + "sim";
    return bytes.replace(at, relative.size(), relative);
}

}  // namespace

TEST_CASE("LAB_DEVICE=sim uses the simulator, and needs no excuse", "[runtime][device]") {
    const test::Outcome outcome = test::runLab("lab0/reference", {"3"}, test::withDevice("sim"));
    test::checkPassed(outcome);
    CHECK_THAT(outcome.out, ContainsSubstring("Device: PTX simulator"));
    CHECK_THAT(outcome.out, ContainsSubstring("Elements: 3\n"));
    CHECK(outcome.err.empty());
}

TEST_CASE("With no GPU, auto says in one line why it uses the simulator", "[runtime][device]") {
    for (const char* device : {"auto", ""}) {
        const test::Outcome outcome = runWithoutGpu(device);
        test::checkPassed(outcome);
        CHECK_THAT(outcome.out, ContainsSubstring("Device: PTX simulator"));
        CHECK_THAT(outcome.err, ContainsSubstring("no usable GPU ("));
        CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
    }
}

TEST_CASE("A choice of device that cannot be met is refused", "[runtime][device]") {
    test::checkRefused(runWithoutGpu("gpu"), "no usable GPU (");
    test::checkRefused(runWithoutGpu("cpu"), "auto, gpu or sim");

    const test::RunOptions simulatorForced = {
        {}, {{"LAB_DEVICE", "gpu"}, {"LD_LIBRARY_PATH", test::buildDir() / "sim"}}};
    test::checkRefused(test::runLab("lab0/reference", {}, simulatorForced), "LD_LIBRARY_PATH");
}

TEST_CASE("A missing or false simulator is an error, not a loop", "[runtime][device]") {
    std::string bytes = programWithSimulatorHere();
    const test::ScratchDir scratch;
    const fs::path program = scratch.write("lab0", bytes);
    fs::permissions(program, fs::perms::owner_all);
    const test::RunOptions options = {scratch.path(), {{"LAB_DEVICE", "sim"}}};
    test::checkRefused(test::run({program}, options), "The simulator is missing");

    // The loader passes over a library that is for another kind of processor.
    constexpr std::size_t kElfClass = 4;
    bytes[kElfClass] = 1;
    for (const char* name : {"sim/libcudart.so.12", "sim/libcudart.so.13"}) {
        scratch.write(name, bytes);
    }
    test::checkRefused(test::run({program}, options), "The simulator did not load");
}

TEST_CASE("A lab's program builds the timing model for its first prediction, and only then",
          "[runtime][device]") {
    using Catch::Matchers::ContainsSubstring;
    const test::ScratchDir scratch;
    const fs::path program = scratch.write("lab0", programWithSimulatorHere());
    fs::permissions(program, fs::perms::owner_all);
    scratch.write("sim/make-model.sh", "exit 1\n");
    fs::create_directory_symlink(test::buildDir() / "sim", scratch.path() / "built");
    REQUIRE(test::run({"sh", "-c", "cp -RL built/libcudart.so.* built/gpus sim"}, {scratch.path()})
                .status == 0);
    const auto runFor = [&](const char* gpu) {
        return test::run({program, "3"},
                         {scratch.path(), {{"LAB_DEVICE", "sim"}, {"LAB_SIM_GPU", gpu}}});
    };

    const test::Outcome unasked = runFor("");
    CHECK(unasked.status == 0);
    CHECK_THAT(unasked.err, !ContainsSubstring("timing model"));
    const test::Outcome failed = runFor("h100");
    CHECK(failed.status == 2);
    CHECK_THAT(failed.err, ContainsSubstring("Build it with make simulator"));

    scratch.write("sim/make-model.sh", "cp built/timing-model.so sim\n");
    CHECK_THAT(runFor("h100").err,
               ContainsSubstring("Building the timing model") && ContainsSubstring("predicted"));
    CHECK_THAT(runFor("h100").err,
               !ContainsSubstring("Building") && ContainsSubstring("predicted"));
}
