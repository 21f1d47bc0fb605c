// Lab 6's gold, and its program on files.
#include "labs/lab6_transpose/harness/gold.h"
#include "labs/lab_runs.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

struct TransposeFolder {
    test::ScratchDir dir;

    test::Outcome lab6(const std::vector<std::string>& arguments,
                       const std::string& variant = "reference") const {
        return test::runLab("lab6/" + variant, arguments, {dir.path()});
    }
};

const std::string kTwoByThree = "1 2 3\n4 5.5 -6e-20\n";
const std::string kItsTranspose = "1.0 4.0\n2.0 5.5\n3.0 -6e-20\n";

}  // namespace

TEST_CASE("Lab 6's gold takes the sizes of the input", "[labs][gold]") {
    CHECK(lab6::computeGold({1, 2, 3, 4, 5, 6}, 2, 3) == std::vector<double>{1, 4, 2, 5, 3, 6});
    CHECK(lab6::computeGold({1, 2, 3, 4, 5, 6}, 3, 2) == std::vector<double>{1, 3, 5, 2, 4, 6});
}

TEST_CASE_METHOD(TransposeFolder, "Lab 6 transposes a file however it was saved", "[labs][lab6]") {
    for (const std::string& text :
         {kTwoByThree,
          std::string("\xef\xbb\xbf"
                      "a;b;c\r\n1;2;3\r\n4;5,5;-6e-20\r\n"),
          std::string("2 3\n1 2 3 4 5.5 -6e-20"),
          std::string("# rows: 2\n# columns: 3\n1 2\n3 4\n5.5 -6e-20\n")}) {
        CAPTURE(text);
        dir.write("in.txt", text);
        dir.write("out.txt", "");
        test::checkPassed(lab6({"in.txt", "out.txt"}));
        CHECK(dir.read("out.txt") == kItsTranspose);
    }
    // Four numbers on a line are a row, though they could fill a square.
    dir.write("2024.txt", "1 2 3 4\n");
    CHECK_THAT(lab6({"2024.txt"}).out, ContainsSubstring("out: 4 x 1"));
}

TEST_CASE_METHOD(TransposeFolder, "Lab 6 names the fault of a bad file", "[labs][lab6]") {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"1 2 3\n4 5\n", "in.txt:2: this row has 2 numbers"},
        {"1 2 3 4\n5 6 7 8\n9\n", "in.txt:3: this row has 1 number"},
        {"1 2\n3 x\n", "in.txt:2"},
        {"2 2\n1 2\n3 4\n", "the file is ambiguous"},
        {std::string("\x93NUMPY\1\0", 8), "not plain text"},
    };
    for (const auto& [text, message] : faults) {
        dir.write("in.txt", text);
        test::checkRefused(lab6({"in.txt", "out.txt"}), message);
        CHECK(!exists(dir.path() / "out.txt"));
    }
    test::checkRefused(lab6({"absent.txt"}), "cannot read absent.txt");
    test::checkRefused(lab6({"a", "b", "c"}), "Too many arguments");
    test::checkRefused(lab6({"5"}), "Give all the sizes");
    test::checkRefused(lab6({"0", "5"}), "from 1 to");
    test::checkRefused(lab6({"65536", "65536"}), "at most 268435456");
}

TEST_CASE_METHOD(TransposeFolder, "Lab 6 overwrites nothing unasked", "[labs][lab6]") {
    dir.write("in.txt", kTwoByThree);
    dir.write("out.txt", "my notes\n");
    test::checkRefused(lab6({"in.txt", "out.txt"}), "--force");
    test::checkFailed(lab6({"--force", "in.txt", "out.txt"}, "skeleton"), "Did not write out.txt");
    CHECK(dir.read("out.txt") == "my notes\n");
    test::checkRefused(lab6({"--force", "in.txt", "./in.txt"}), "the same file as the input");
    CHECK(dir.read("in.txt") == kTwoByThree);

    test::checkPassed(lab6({"--force", "in.txt", "out.txt"}));
    test::checkPassed(lab6({"in.txt", "out.txt"}));
    CHECK(dir.read("out.txt") == kItsTranspose);
}

TEST_CASE_METHOD(TransposeFolder, "Lab 6's top rung is right at every short side", "[labs][lab6]") {
    for (int side = 1; side <= 33; ++side) {
        CAPTURE(side);
        const std::string length = std::to_string(1100 / side + 37);
        test::checkPassed(lab6({std::to_string(side), length}, "9_thin_shapes"));
        test::checkPassed(lab6({length, std::to_string(side)}, "9_thin_shapes"));
    }
}
