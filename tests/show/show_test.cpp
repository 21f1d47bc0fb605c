// make show is in Python, and so are its tests. This runs each file of them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/paths.h"
#include "support/process.h"

TEST_CASE("make show passes its own tests", "[show]") {
    const char* module =
        GENERATE("test_counts", "test_pictures", "test_pages", "test_profiles", "test_scans");
    const std::filesystem::path fetched = test::repositoryRoot() / ".tools/matplotlib/bin/python3";
    const test::Outcome outcome =
        test::run({exists(fetched) ? fetched.string() : "python3", "-B", "-m", "unittest", module},
                  {test::repositoryRoot(),
                   {{"PYTHONPATH", "tests/show:common/course"},
                    {"SHOW_BUILD", relative(test::buildDir(), test::repositoryRoot())}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}
