// What ./lab8 does with files.
#include "labs/lab_runs.h"
#include "support/scratch.h"

using Catch::Matchers::ContainsSubstring;

TEST_CASE("Lab 8 counts and plots any bytes", "[labs][lab8]") {
    const test::ScratchDir scratch;
    const std::string bytes =
        std::string(70000, '\xff') + std::string(20000, '\0') + "\r\n" + std::string(9998, 'A');
    const std::string file = scratch.write("any $name.bin", bytes);
    for (const char* program : {"lab8/reference", "lab8/6_bins_for_each_lane"}) {
        const test::Outcome outcome = test::runLab(program, {file});
        test::checkPassed(outcome);
        CHECK_THAT(outcome.out,
                   ContainsSubstring("\n     70000 |" + std::string(63, ' ') + "█\n") &&
                       ContainsSubstring("The file has 5 of the 256") &&
                       ContainsSubstring("\n       255           70000   70.0 %\n"
                                         "         0           20000   20.0 %\n"
                                         "        65 'A'        9998   10.0 %\n"));
    }
}

TEST_CASE("Lab 8 draws a picture only after a pass, and keeps another", "[labs][lab8]") {
    const test::ScratchDir scratch;
    const std::string file = scratch.write("$\\frac <b>$.txt", "abracadabra");
    const std::string plot = scratch.path() / "counts.SVG";
    test::checkFailed(test::runLab("lab8/skeleton", {file, plot}), "Did not write");
    CHECK(!std::filesystem::exists(plot));

    scratch.write("counts.SVG", "my work");
    test::checkRefused(test::runLab("lab8/reference", {file, plot}), "add --force");
    CHECK(scratch.read("counts.SVG") == "my work");

    test::checkPassed(test::runLab("lab8/reference", {file, plot, "--force"}));
    CHECK_THAT(scratch.read("counts.SVG"),
               ContainsSubstring("The 11 bytes of $\\frac &lt;b&gt;$.txt"));
}

TEST_CASE("Lab 8 names what is wrong with a file", "[labs][lab8]") {
    const test::ScratchDir scratch;
    const auto refuses = [](const std::vector<std::string>& arguments, const char* cause) {
        test::checkRefused(test::runLab("lab8/reference", arguments), cause);
    };
    const std::string file = scratch.write("a.png", "x");
    refuses({scratch.write("empty", "")}, "is empty");
    refuses({scratch.path()}, "is a folder");
    refuses({scratch.path() / "absent"}, "No such file");
    refuses({file, scratch.path() / "notes.txt"}, "must end in .png or .svg");
    refuses({file, file}, "is the same file as the input");
    std::filesystem::resize_file(file, (std::size_t{512} << 20) + 1);
    refuses({file}, "over the limit of 512 MiB");
}
