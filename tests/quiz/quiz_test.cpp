// make quiz is in Python, and so are its tests. This runs each file of them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/paths.h"
#include "support/process.h"

TEST_CASE("make quiz passes its own tests", "[quiz]") {
    const char* module = GENERATE("test_parts", "test_keys", "test_command");
    const test::Outcome outcome =
        test::run({"python3", "-B", "-m", "unittest", module},
                  {test::repositoryRoot(),
                   {{"PYTHONPATH", "tests/quiz:common/course"},
                    {"QUIZ_BUILD", relative(test::buildDir(), test::repositoryRoot())}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}
