// What the grader says of its own checks on OpenCL.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdlib>

#include "grader/grading.h"
#include "io/input_file.h"

TEST_CASE("Without Oclgrind, lab 5 is graded and the report says what it skipped", "[grader]") {
    // A shell gives this status for a program that is not installed.
    const test::ScratchDir folder;
    std::filesystem::permissions(folder.write("oclgrind", "#!/bin/sh\nexit 127\n"),
                                 std::filesystem::perms::owner_all);

    const test::Grading grading = test::grade(
        5, course::readTextFile(test::referenceOf(5)),
        {{"--case", "33"}, {}, {{"PATH", folder.path().string() + ":" + std::getenv("PATH")}}});
    const auto saysSo = Catch::Matchers::ContainsSubstring("Oclgrind is not installed");
    CHECK_THAT(grading.shown(), saysSo);
    CHECK_THAT(grading.report.at("notes").dump(), saysSo);
    CHECK(grading.report.at("passed") == true);
}

TEST_CASE("Lab 5's parallelism is measured, and it is shown no counters of a simulator",
          "[grader]") {
    const test::Grading grading = test::grade(5, course::readTextFile(test::referenceOf(5)), {});
    CHECK(grading.report.at("score") == 100);
    CHECK(grading.report.at("counters").is_null());
    CHECK_THAT(grading.shown(), !Catch::Matchers::ContainsSubstring("counters"));
}
