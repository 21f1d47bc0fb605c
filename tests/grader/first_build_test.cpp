// What a student's first commands wait for, and what they leave until it is needed.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>

#include "support/paths.h"
#include "support/process.h"
#include "support/scratch.h"

namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

}  // namespace

TEST_CASE("A first build compiles only what its goal needs", "[grader][build]") {
    const test::ScratchDir scratch;
    const auto commandsOf = [&](const char* goal, const char* option) {
        const test::Outcome outcome = test::run(
            {"make", "--dry-run", "BUILD=" + (scratch.path() / "build").string(), goal, option},
            {test::repositoryRoot(), {}});
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    };
    fs::create_directories(scratch.path() / "build/grade");
    const auto model = ContainsSubstring("timing.bundle.o");
    const auto files = ContainsSubstring("io.bundle.o");
    CHECK_THAT(commandsOf("lab0", "V=1"), ContainsSubstring("exec.bundle.o") && !model && !files);
    CHECK_THAT(commandsOf("lab3", "V=1"), !model && files);
    CHECK_THAT(commandsOf("grade", "LAB=0"),
               ContainsSubstring("grader.bundle.o") && !model && !ContainsSubstring("lab3_"));
    // An autograder cannot build anything while it grades.
    CHECK_THAT(commandsOf("grade-tools", "LAB=0"), model);
}

TEST_CASE("The grader has the timing model built for the first work that passes", "[grader]") {
    const test::ScratchDir scratch;
    fs::create_directory_symlink(test::buildDir(), scratch.path() / "built");
    const std::string script = "cp " + (scratch.path() / "built/sim/timing-model.so").string() +
                               " " + (scratch.path() / "sim").string();
    scratch.write("sim/make-model.sh", script + "\n");
    REQUIRE(test::run({"sh", "-c",
                       "mkdir grade && cp -RL built/sim/libcudart.so.* built/sim/gpus sim && cd "
                       "built/grade && cp grader lab0.sh find_cuda_device \"$OLDPWD/grade\""},
                      {scratch.path()})
                .status == 0);
    const auto grade = [&](const fs::path& file) {
        return test::run({scratch.path() / "grade/grader", "--gpu", "h100", "0",
                          test::settingOf(0, "rubric.json"), file},
                         {test::repositoryRoot(), {{"LAB_DEVICE", "sim"}}});
    };

    const test::Outcome failing = grade(scratch.write("student01.cu", "not C++\n"));
    CHECK(failing.status == 1);
    CHECK_FALSE(exists(scratch.path() / "sim/timing-model.so"));
    const test::Outcome passing = grade(test::referenceOf(0));
    CHECK_THAT(passing.err, ContainsSubstring("Building the timing model"));
    CHECK_THAT(passing.out, ContainsSubstring(" us"));
}
