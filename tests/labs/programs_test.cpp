// What labs 0 to 2 print, and what every lab program does with a bad command line.
#include <cmath>

#include "labs/lab_runs.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Words = std::vector<std::string>;

double numberAfter(const std::string& label, const test::Outcome& outcome) {
    REQUIRE_THAT(outcome.out, ContainsSubstring(label));
    return std::stod(outcome.out.substr(outcome.out.find(label) + label.size()));
}

}  // namespace

TEST_CASE("Lab 0 prints its vectors unless there is a second argument", "[labs][programs]") {
    // The Mersenne Twister's first outputs over 2^32 are 0.41702 for seed 1 and 0.43599 for seed 2.
    const test::Outcome loud = test::runLab("lab0/reference");
    CHECK_THAT(loud.out, ContainsSubstring("File:   solutions/lab0_vector_add/vector_add.cu\n"));
    CHECK(numberAfter("Elements:", loud) == 10);
    CHECK(numberAfter("\nA:", loud) == 0.4170);
    CHECK(numberAfter("\nB:", loud) == 0.4360);
    CHECK(numberAfter("\nResult:", loud) == 0.8530);

    const test::Outcome quiet = test::runLab("lab0/reference", {"7", "anything"});
    CHECK(numberAfter("Elements:", quiet) == 7);
    CHECK_THAT(quiet.out, !ContainsSubstring("A:") && !ContainsSubstring("Result:"));
}

TEST_CASE("Lab 1 prints both values, the error and its times", "[labs][programs]") {
    const test::Outcome outcome = test::runLab("lab1/reference");
    CHECK(numberAfter("Elements:", outcome) == 1048576);

    // A product of two uniform fractions averages 1/4.
    const double cpu = numberAfter("CPU value:", outcome);
    CHECK(std::abs(cpu - 262144) < 1000);
    const double percent = 100 * std::abs(numberAfter("GPU value:", outcome) - cpu) / cpu;
    CHECK(std::abs(numberAfter("Error:", outcome) - percent) < 0.05 * percent + 5e-7);

    CHECK(numberAfter("CPU time:", outcome) > 0);
    const double parts = numberAfter("Allocation and copy in:", outcome) +
                         numberAfter("Kernel time:", outcome) + numberAfter("Copy out:", outcome);
    CHECK(std::abs(numberAfter("Total device time:", outcome) - parts) < 0.001);

    const bool simulated = outcome.out.find("PTX simulator") != std::string::npos;
    CHECK((outcome.out.find("Speed-up") == std::string::npos) == simulated);
    CHECK((outcome.out.find("not GPU times") != std::string::npos) == simulated);
}

TEST_CASE("Lab 2's reference keeps its L1 error under 1e-6", "[labs][programs]") {
    CHECK_THAT(test::runLab("lab2/reference").out, ContainsSubstring("256 pairs of 4096"));
    for (const Words& shape : {Words{}, {"1000", "3"}, {"1", "8000003"}}) {
        CAPTURE(shape);
        const test::Outcome outcome = test::runLab("lab2/reference", shape);
        test::checkPassed(outcome);
        CHECK_THAT(outcome.out, ContainsSubstring("Kernel time:"));
        CHECK(numberAfter("L1 error:", outcome) < 1e-6);
    }
}

TEST_CASE("A bad size is refused with the limit", "[labs][programs]") {
    for (const char* size : {"0", "-5", "ten", "", "1.5", "1e6", "12x", "268435457", "4294967297",
                             "99999999999999999999999"}) {
        CAPTURE(size);
        test::checkRefused(test::runLab("lab0/reference", {size}), "from 1 to 268435456");
        test::checkRefused(test::runLab("lab1/reference", {size}), "from 1 to 268435456");
        test::checkRefused(test::runLab("lab2/reference", {size, "1"}), "from 1 to 268435456");
        test::checkRefused(test::runLab("lab2/reference", {"1", size}), "from 1 to 268435456");
    }
    // This product is 2^32, which wraps to 0 in an int.
    test::checkRefused(test::runLab("lab2/reference", {"65536", "65536"}), "at most 268435456");
}

TEST_CASE("Bad usage is refused with the usage", "[labs][programs]") {
    test::checkRefused(test::runLab("lab0/reference", {"1", "2", "3"}), "Usage: ./lab0");
    test::checkRefused(test::runLab("lab1/reference", {"1", "2"}), "Usage: ./lab1");
    test::checkRefused(test::runLab("lab2/reference", {"1"}), "Usage: ./lab2");
    test::checkRefused(test::runLab("lab3/reference", {"a", "b", "c", "d"}), "Usage: ./lab3");
    test::checkRefused(test::runLab("lab1/reference", {"5", "--force"}), "Unknown option --force");
    test::checkRefused(test::runLab("lab3/reference", {"--force", "-xy"}), "Unknown option -x");
}

TEST_CASE("--help needs no device", "[labs][programs]") {
    for (const std::string lab : {"lab0", "lab1", "lab2", "lab3", "lab4", "lab5"}) {
        const auto outcome = test::runLab(lab + "/skeleton", {"--help"}, test::withDevice("gpu"));
        CHECK_THAT(outcome.out, Catch::Matchers::StartsWith("Usage: ./" + lab));
        CHECK(outcome.status == 0);
    }
}
