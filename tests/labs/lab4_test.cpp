// What ./lab4 and `make libraries` print.
#include "labs/lab_runs.h"

using Catch::Matchers::ContainsSubstring;

TEST_CASE("Lab 4 prints its size, its device and both times", "[labs][lab4]") {
    const test::Outcome outcome = test::runLab("lab4/reference", {"1000", "2"});
    test::checkPassed(outcome);
    CHECK_THAT(outcome.out, ContainsSubstring("\nDevice: ") &&
                                ContainsSubstring("\nPoints: 1000\nTrials: 2\n") &&
                                ContainsSubstring("\nDevice time: ") &&
                                ContainsSubstring("\nHost time: "));
    const bool simulated = outcome.out.find("PTX simulator") != std::string::npos;
    CHECK((outcome.out.find("Speed-up") == std::string::npos) == simulated);
}

TEST_CASE("Lab 4 names the first value that differs", "[labs][lab4]") {
    // Seed 1's first point is (417.022, 997.185), at 67.3053 degrees or 1.17470 radians.
    const test::Outcome outcome = test::runLab("lab4/leaves_radians", {"10"});
    test::checkFailed(outcome, "Wrong values in polar: 10 of 20\n  polar[0].y: expected 67.305");
    CHECK_THAT(outcome.out, ContainsSubstring("actual 1.174") && !ContainsSubstring("Device time"));
}

TEST_CASE("Lab 4 refuses bad arguments with the limit", "[labs][lab4]") {
    test::checkRefused(test::runLab("lab4/reference", {"134217729"}), "from 1 to 134217728");
    test::checkRefused(test::runLab("lab4/reference", {"5", "0"}), "from 1 to 1000");
    test::checkRefused(test::runLab("lab4/reference", {"5", "1", "1"}), "Usage: ./lab4");
}

TEST_CASE("Thrust and Boost.Compute agree with gold", "[labs][lab4]") {
    const test::Outcome outcome = test::runLab("lab4/libraries_reference", {"10007", "2"});
    test::checkPassed(outcome);
    for (const std::string row : {"host", "hand-written", "Thrust", "Boost.Compute"}) {
        CHECK_THAT(outcome.out, ContainsSubstring("\n" + row + " "));
    }
}
