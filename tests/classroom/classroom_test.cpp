// make class is in Python, and so are its tests. This runs each file of them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/packages.h"
#include "support/paths.h"
#include "support/process.h"

namespace {

void runModule(const char* module) {
    test::fetchOrSkip("classroom");
    test::fetchOrSkip("dateutil");
    test::fetchOrSkip("markdown");
    const test::Outcome outcome = test::run(
        {"python3", "-B", "-m", "unittest", module},
        {test::repositoryRoot(),
         {{"PYTHONPATH",
           "tests/classroom:common/course:.tools/classroom:.tools/dateutil:.tools/markdown"},
          {"CLASS_BUILD", relative(test::buildDir(), test::repositoryRoot())}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE("make class reads downloads and writes gradebooks", "[class]") {
    runModule(GENERATE("test_download", "test_gradebook", "test_exports", "test_written",
                       "test_feedback_zip"));
}

TEST_CASE("make class runs a term", "[class]") {
    runModule(GENERATE("test_term", "test_lateness", "test_groups", "test_reruns"));
}

// These have submissions that take all the memory or processes that the sandbox allows them.
TEST_CASE("make class grades in a sandbox, up to its limits", "[class][slow]") {
    runModule(GENERATE("test_class", "test_measure", "proof_class", "proof_speed.WithStandIn"));
}
