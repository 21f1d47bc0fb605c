// Lab 7's gold, its worked programs, and its program on pictures.
#include "docs/pages.h"
#include "labs/lab7_convolution/harness/gold.h"
#include "labs/lab_runs.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

// Runs a worked program on the simulator, with `old` replaced by `changed` if it is given.
test::Outcome runExample(const std::string& name, const std::string& old = "",
                         const std::string& changed = "") {
    const std::string folder = "labs/lab7_convolution/examples/";
    std::string text = test::textOf(folder + name);
    REQUIRE(text.find(old) != std::string::npos);
    text.replace(text.find(old), old.size(), changed);
    const test::ScratchDir scratch;
    scratch.write("example.h", test::textOf(folder + "example.h"));
    const std::string build = relative(test::buildDir(), test::repositoryRoot());
    return test::run({"make", "sim", "BUILD=" + build, "SRC=" + scratch.write(name, text).string()},
                     {test::repositoryRoot()});
}

void checkExample(const test::Outcome& outcome, const std::string& line) {
    INFO(outcome.err);
    CHECK_THAT(outcome.out, ContainsSubstring(line) && ContainsSubstring("Test PASSED"));
    CHECK_THAT(outcome.out + outcome.err, ContainsSubstring("0 errors, 0 warnings"));
    CHECK(outcome.status == 0);
}

}  // namespace

TEST_CASE("Lab 7's gold does not flip the filter, and has zeros outside", "[labs][gold]") {
    using Doubles = std::vector<double>;
    const std::vector<float> filter = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    // So a single bright pixel shows the filter turned by half a circle.
    CHECK(lab7::computeGold({0, 0, 0, 0, 1, 0, 0, 0, 0}, filter, 3, 3, 1) ==
          Doubles{9, 8, 7, 6, 5, 4, 3, 2, 1});
    CHECK(lab7::computeGold({1, 10}, filter, 1, 2, 1) == Doubles{65, 54});
    CHECK(lab7::computeGold({1, 10}, filter, 2, 1, 1) == Doubles{85, 52});
    CHECK(lab7::computeGold({4097}, {4097}, 1, 1, 0) == Doubles{16785409});
}

TEST_CASE("Lab 7's worked programs are right", "[labs][lab7]") {
    checkExample(runExample("grey_scale.cu"), "Full red, green and blue become 76, 150 and 29.");
    checkExample(runExample("box_blur.cu"), "Across an edge: 255 204 153 102 51 0");
    checkExample(runExample("stencil_3d.cu"), "0 of 17955 values differ");
}

TEST_CASE("The stencil's check fails if its registers do not move on", "[labs][lab7]") {
    const test::Outcome outcome = runExample("stencil_3d.cu", "below = own;");
    CHECK_THAT(outcome.out, ContainsSubstring("Test FAILED"));
    CHECK(outcome.status != 0);
}

// The grader's cases are too small for it to choose these kernels.
TEST_CASE("Lab 7's top rung is right on large images", "[labs][lab7]") {
    for (const char* width : {"512", "513"}) {
        test::checkPassed(test::runLab("lab7/9_choice_by_shape", {"515", width, "2"}));
    }
    test::checkRefused(test::runLab("lab7/9_choice_by_shape", {"5", "5", "8"}), "from 0 to 7");
}

TEST_CASE("Lab 7 filters pictures as people save them, and names the fault of a bad one",
          "[labs][lab7]") {
    const test::Outcome outcome = test::run(
        {"python3", "-B", "tests/tiles/test_pictures.py"},
        {test::repositoryRoot(),
         {{"PYTHONPATH", ".tools/pillow"}, {"LAB7_PROGRAMS", test::buildDir() / "programs/lab7"}}});
    INFO(outcome.err);
    CHECK(outcome.status == 0);
}
