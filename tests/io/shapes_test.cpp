// Which reading wins when a file has several.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>
#include <regex>

#include "io/matrix_texts.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using test::checkMatrix;
using test::counting;
using test::countingText;
using test::errorOf;
using test::factorsOf;
using test::plainMatrix;

// Edits the text as the message says to for that shape.
std::string followAdvice(const std::string& text, const std::string& message,
                         const std::string& shape) {
    const std::regex advice("For " + shape +
                            " .*, (add|replace line 1 with) the lines '(.*)' and '(.*)'");
    std::smatch match;
    REQUIRE(std::regex_search(message, match, advice));
    const std::string kept = match[1] == "add" ? text : text.substr(text.find('\n') + 1);
    return match.str(2) + "\n" + match.str(3) + "\n" + kept;
}

}  // namespace

TEST_CASE("256 numbers are 16x16 at every wrapping", "[io]") {
    for (int perLine = 1; perLine <= 256; ++perLine) {
        CAPTURE(perLine);
        const std::string text = countingText(256, perLine);
        const course::Factors factors = factorsOf(text, text);
        checkMatrix(factors.m, 16, 16, counting(256));
        checkMatrix(factors.n, 16, 16, counting(256));
        CHECK(factors.mReading == (perLine == 16 ? "" : "256 numbers, read as a square"));
    }
}

TEST_CASE("256 numbers are 16x16 with line breaks anywhere", "[io]") {
    std::mt19937 random(1);
    for (int trial = 0; trial < 100; ++trial) {
        std::string text;
        for (int i = 1; i <= 256; ++i) {
            text += std::to_string(i) + (random() % 6 == 0 ? "\n" : " ");
        }
        CAPTURE(text);
        checkMatrix(factorsOf(text, plainMatrix(16, 1)).m, 16, 16, counting(256));
    }
}

TEST_CASE("A flat list of any square count is a square", "[io]") {
    for (int side = 1; side <= 33; ++side) {
        const int count = side * side;
        for (const std::string& text : {countingText(count, count), countingText(count, 1)}) {
            checkMatrix(factorsOf(text, text).m, side, side, counting(count));
            checkMatrix(factorsOf(plainMatrix(2, side), text).n, side, side, counting(count));
        }
    }
    checkMatrix(factorsOf(countingText(64, 10), plainMatrix(8, 1)).m, 8, 8, counting(64));
}

TEST_CASE("The rows as typed win when they conform", "[io]") {
    const course::Factors inner = factorsOf(countingText(9, 9), countingText(9, 1));
    checkMatrix(inner.m, 1, 9, counting(9));
    checkMatrix(inner.n, 9, 1, counting(9));
    const course::Factors outer = factorsOf(countingText(4, 1), countingText(4, 4));
    checkMatrix(outer.m, 4, 1, counting(4));
    checkMatrix(outer.n, 1, 4, counting(4));
    const course::Factors wrapped = factorsOf(countingText(256, 8), countingText(256, 32));
    checkMatrix(wrapped.m, 32, 8, counting(256));
    checkMatrix(wrapped.n, 8, 32, counting(256));
}

TEST_CASE("A matrix whose count happens to be square is not reshaped to fit", "[io]") {
    CHECK_THAT(errorOf(countingText(16, 8), plainMatrix(4, 4)), StartsWith("cannot multiply"));
    CHECK_THAT(errorOf(countingText(36, 9), countingText(36, 9)), StartsWith("cannot multiply"));
    CHECK_THAT(errorOf("1 2 3\n4\n", plainMatrix(2, 2)), StartsWith("M.txt:2: this row has 1"));
    CHECK_THAT(errorOf(countingText(9, 5), plainMatrix(3, 3)), StartsWith("M.txt:2: this row"));
    CHECK_THAT(errorOf(plainMatrix(3, 3), countingText(9, 4)), StartsWith("N.txt:3: this row"));
    CHECK_THAT(errorOf("16 16\n" + countingText(254, 16), plainMatrix(16, 1)),
               StartsWith("M.txt:17: this row has 14 numbers, but the stated shape is 16x16"));
}

TEST_CASE("An uneven list is read once its shape is stated as the message says", "[io]") {
    const std::string text = "1 2 3\n4 5\n6 7 8 9\n";
    CHECK_THAT(errorOf(text, plainMatrix(3, 1)),
               ContainsSubstring("wrapped list, add the lines '# rows: 3' and '# columns: 3'"));
    checkMatrix(factorsOf("# rows: 3\n# columns: 3\n" + text, plainMatrix(3, 1)).m, 3, 3,
                counting(9));
}

TEST_CASE("The other matrix can decide whether a first line is a shape", "[io]") {
    const std::string text = "2 2\n1 2\n3 4\n";
    checkMatrix(factorsOf(plainMatrix(1, 2), text).n, 2, 2, counting(4));
    const course::Factors asRows = factorsOf(plainMatrix(1, 3), text);
    checkMatrix(asRows.n, 3, 2, {2, 2, 1, 2, 3, 4});
    CHECK(asRows.nReading == "line 1 read as a row, not as a shape");
    checkMatrix(factorsOf("5 6\n1 2\n3 4\n", plainMatrix(2, 1)).m, 3, 2, {5, 6, 1, 2, 3, 4});
}

TEST_CASE("A first line that conforms both ways is refused, and the advice settles it", "[io]") {
    const std::string text = "2 2\n1 2\n3 4\n";
    const std::string n = plainMatrix(2, 1);
    const std::string message = errorOf(text, n);
    CHECK_THAT(message, StartsWith("M.txt:1: the file is ambiguous"));
    checkMatrix(factorsOf(followAdvice(text, message, "3x2"), n).m, 3, 2, {2, 2, 1, 2, 3, 4});
    checkMatrix(factorsOf(followAdvice(text, message, "2x2"), n).m, 2, 2, counting(4));

    CHECK_THAT(errorOf(plainMatrix(1, 2), "2 1\n0.5 1\n"), StartsWith("N.txt:1: the file is amb"));
}

TEST_CASE("1 2 over 3 4 is 2x2, unless the other file surely starts with its shape", "[io]") {
    const course::Factors factors = factorsOf("1 2\n3 4\n", "2 1\n1 2\n");
    checkMatrix(factors.m, 2, 2, counting(4));
    checkMatrix(factors.n, 2, 2, {2, 1, 1, 2});
    CHECK(factors.mReading == "line 1 read as a row, not as a shape");
    CHECK_THAT(errorOf("1 2\n3 4\n", "2 3\n1 2 3\n4 5 6\n"), ContainsSubstring("ambiguous"));
    checkMatrix(factorsOf(plainMatrix(3, 1), "1 2\n3 4\n").n, 1, 2, {3, 4});
}

TEST_CASE("pandas' column numbers are never taken for a row without a word", "[io]") {
    const std::string text = "0,1,2\n1.0,2.0,3.0\n4.0,5.0,6.0\n";
    const course::Factors titled = factorsOf(plainMatrix(1, 2), text);
    checkMatrix(titled.n, 2, 3, counting(6));
    CHECK(titled.nReading == "line 1 read as column titles");

    const std::string n = plainMatrix(3, 1);
    const std::string message = errorOf(text, n);
    checkMatrix(factorsOf(followAdvice(text, message, "2x3"), n).m, 2, 3, counting(6));
    checkMatrix(factorsOf(followAdvice(text, message, "3x3"), n).m, 3, 3,
                {0, 1, 2, 1, 2, 3, 4, 5, 6});

    const course::Factors whole = factorsOf("0,1,2\n3,4,5\n", n);
    checkMatrix(whole.m, 2, 3, {0, 1, 2, 3, 4, 5});
    CHECK(whole.mReading == "line 1 read as a row, not as column titles");
}

TEST_CASE("Two lists of which either could be the square are refused", "[io]") {
    const std::string m = countingText(256, 4);
    const std::string n = countingText(16, 1);
    const std::string message = errorOf(m, n);
    checkMatrix(factorsOf(followAdvice(m, message, "64x4"), n).n, 4, 4, counting(16));
    checkMatrix(factorsOf(followAdvice(m, message, "16x16"), n).n, 16, 1, counting(16));
}

TEST_CASE("When nothing conforms, the message lists every reading", "[io]") {
    CHECK(errorOf("1 2 3\n4 5 6\n", "1 2 3 4\n") ==
          "cannot multiply: the first matrix needs as many columns as the second has rows.\n"
          "  M.txt is 2x3 (a row a line).\n"
          "  N.txt is 1x4 (a row a line) or 2x2 (4 numbers, read as a square).\n"
          "Check the files and their order. If a file's lines are not its rows, state its shape "
          "by adding the lines '# rows: R' and '# columns: C'.");
    CHECK_THAT(errorOf(countingText(16, 6), plainMatrix(6, 1)),
               ContainsSubstring("M.txt:3: this row has 4 numbers, but line 1 has 6"));
}
