// Lab 9's worked program, `make compact`.
#include "labs/lab_runs.h"

TEST_CASE("Compaction keeps some, all or none of the numbers, in their order", "[labs][lab9]") {
    // The seeded numbers start with 23 15 28 78 26 2 39 24, and all are under 100.
    const std::vector<std::pair<std::vector<std::string>, std::string>> runs = {
        {{"8", "2"}, "\nkept: 28 78 26 2 24\nKept 5 of 8 "},
        {{"1", "23"}, "\nkept: 23\nKept 1 of 1 "},
        {{"1000", "1"}, "\nKept 1000 of 1000 "},
        {{"1000", "100"}, "\nkept:\nKept 0 of 1000 "},
        {{}, "\nkept: 15 78 39 24 "},
    };
    for (const auto& [arguments, words] : runs) {
        const test::Outcome outcome = test::runLab("lab9/compact_reference", arguments);
        test::checkPassed(outcome);
        CHECK_THAT(outcome.out, Catch::Matchers::ContainsSubstring(words));
    }
}

TEST_CASE("Compaction fails without a scan, and refuses a divisor of 0", "[labs][lab9]") {
    test::checkFailed(test::runLab("lab9/compact_skeleton", {"8"}), "Start with TODO 1");
    test::checkRefused(test::runLab("lab9/compact_reference", {"8", "0"}), "divisor");
}
