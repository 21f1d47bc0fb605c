// The personal hunts are in Python, and so are their tests. This runs each group of them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/packages.h"
#include "support/paths.h"
#include "support/process.h"

namespace {

void runPython(const char* tests) {
    test::fetchOrSkip("classroom");
    const test::Outcome outcome =
        test::run({"python3", "-B", "-m", "unittest", tests},
                  {test::repositoryRoot(),
                   {{"PYTHONPATH", "tests/hunts:tests/classroom:common/course:.tools/classroom"},
                    {"CLASS_BUILD", relative(test::buildDir(), test::repositoryRoot())}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE("Personal hunts are dealt, and their lines and fixes graded", "[hunts]") {
    runPython(GENERATE("test_personal", "proof_personal.Class"));
}

TEST_CASE("Every kernel of the personal hunts passes without a bug", "[hunts][slow]") {
    runPython("proof_personal.Kernels");
}
