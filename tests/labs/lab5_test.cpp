// How ./lab5 chooses a device, and reports OpenCL's errors.
#include "labs/lab_runs.h"

using Catch::Matchers::ContainsSubstring;

TEST_CASE("Lab 5 prints the vectors that lab 0 does", "[labs][lab5]") {
    const auto vectorsOf = [](const std::string& program) {
        const std::string out = test::runLab(program).out;
        REQUIRE_THAT(out, ContainsSubstring("\nResult:"));
        return out.substr(out.find("Elements:"));
    };
    CHECK(vectorsOf("lab5/reference") == vectorsOf("lab0/reference"));
}

TEST_CASE("Lab 5 lists its devices, and runs on the one chosen", "[labs][lab5]") {
    const test::Outcome list = test::runLab("lab5/reference", {"--list"});
    const std::string start = "OpenCL's devices:\n  0  ";
    REQUIRE_THAT(list.out, Catch::Matchers::StartsWith(start));
    CHECK(list.status == 0);

    const std::string first =
        list.out.substr(start.size(), list.out.find('\n', start.size()) - start.size());
    const test::Outcome outcome = test::runLab("lab5/reference", {"--device", "0"});
    test::checkPassed(outcome);
    CHECK_THAT(outcome.out, ContainsSubstring("Device: " + first + "\n"));

    test::checkRefused(test::runLab("lab5/reference", {"--device", "99"}),
                       "There is no device number \"99\". " + start);
}

TEST_CASE("Lab 5 takes a GPU if there is one, unless told not to", "[labs][lab5]") {
    const auto showsGpu = [](const test::Outcome& outcome) {
        return outcome.out.find("(a GPU, ") != std::string::npos;
    };
    const bool hasGpu = showsGpu(test::runLab("lab5/reference", {"--list"}));
    CHECK(showsGpu(test::runLab("lab5/reference", {}, test::withDevice("auto"))) == hasGpu);
    CHECK(test::runLab("lab5/reference", {}, test::withDevice("gpu")).status == (hasGpu ? 0 : 2));
    CHECK_FALSE(showsGpu(test::runLab("lab5/reference", {}, test::withDevice("sim"))));
}

TEST_CASE("A failed build shows its log, and errors have names", "[labs][lab5]") {
    const test::Outcome outcome = test::runLab("lab5/does_not_build");
    test::checkFailed(outcome, "The use of OpenCL has 2 errors");
    CHECK_THAT(outcome.err, ContainsSubstring("OpenCL's build log:") &&
                                ContainsSubstring("'nowhere'") &&
                                ContainsSubstring("does_not_build.cpp:6: error") &&
                                ContainsSubstring("CL_INVALID_PROGRAM_EXECUTABLE"));
}
