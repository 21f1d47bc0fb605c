// Helpers for tests that run the lab programs.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <string>
#include <vector>

#include "support/paths.h"
#include "support/process.h"

namespace test {

// `program` is a lab and a variant, as in "lab3/reference".
inline Outcome runLab(const std::string& program, std::vector<std::string> arguments = {},
                      const RunOptions& options = {}) {
    arguments.insert(arguments.begin(), buildDir() / "programs" / program);
    return run(arguments, options);
}

inline RunOptions withDevice(const std::string& device) {
    return {{}, {{"LAB_DEVICE", device}}};
}

inline void checkPassed(const Outcome& outcome) {
    INFO(outcome.err);
    CHECK_THAT(outcome.out, Catch::Matchers::EndsWith("\nTest PASSED\n"));
    CHECK(outcome.status == 0);
}

inline void checkFailed(const Outcome& outcome, const std::string& explanation) {
    INFO(outcome.err);
    CHECK_THAT(outcome.out, Catch::Matchers::ContainsSubstring(explanation));
    CHECK_THAT(outcome.out, Catch::Matchers::EndsWith("\nTest FAILED\n"));
    CHECK(outcome.status == 1);
}

inline void checkRefused(const Outcome& outcome, const std::string& explanation) {
    CHECK_THAT(outcome.err, Catch::Matchers::ContainsSubstring(explanation));
    CHECK_THAT(outcome.out, !Catch::Matchers::ContainsSubstring("Test "));
    CHECK(outcome.status == 2);
}

}  // namespace test
