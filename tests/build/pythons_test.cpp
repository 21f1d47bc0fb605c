// The range of Pythons that the course supports.
#include <catch2/catch_test_macros.hpp>

#include "support/packages.h"

TEST_CASE("The oldest and the newest Python can fetch every package, and run make class",
          "[build][slow]") {
    test::fetchOrSkip("python-oldest");
    test::fetchOrSkip("python-newest");
    const test::Outcome outcome =
        test::run({"python3", "-B", "-m", "unittest", "test_pythons"},
                  {test::repositoryRoot(), {{"PYTHONPATH", "tests/build"}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}
