// A faulty file gets its name, the line and the cause.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <utility>

#include "io/matrix_texts.h"
#include "io/readings.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

std::string faultIn(const std::string& text) {
    return test::errorOf([&] { course::possibleReadings(course::parseTable("M.txt", text)); });
}

// Pairs of a file's text and how its message starts.
void checkFaults(const std::vector<std::pair<std::string, std::string>>& cases) {
    for (const auto& entry : cases) {
        CAPTURE(entry.first);
        CHECK_THAT(faultIn(entry.first), StartsWith(entry.second));
    }
}

}  // namespace

TEST_CASE("A bad token is named", "[io]") {
    checkFaults({{"1 2\r\n\r\n# note\r\n3 x\r\n", "M.txt:4: 'x' is not a number"},
                 {"1 2\n3 4.5.6\n", "M.txt:2: '4.5.6' is not a number"},
                 {"1 2\n0x10 4\n", "M.txt:2: '0x10' is not a number"},
                 {"1 2\n+-3 4\n", "M.txt:2: '+-3' is not a number"},
                 {"1 2\n3 1e\n", "M.txt:2: '1e' is not a number"},
                 {"1,2,3\n4 5,6\n", "M.txt:2: '4 5' is not a number"},
                 {"1,2\n\"3,4\n", "M.txt:2: '\"3,4' is not a number"},
                 {"1 2\n3\u00A04\n", "M.txt:2: '3\\xC2\\xA04' is not a number"},
                 {"1\n" + std::string(99, 'z'), "M.txt:2: '" + std::string(32, 'z') + "...' is"},
                 {"1,2\n3,4\nTotal,6\n", "M.txt:3: 'Total' is not a number"},
                 {"a,1,2\nb,3,4\n", "M.txt:1: 'a' is not a number"},
                 {"hello world\n", "M.txt:1: 'hello' is not a number"}});
}

TEST_CASE("A first row with a typo is not skipped as a title", "[io]") {
    checkFaults({{"x 2 3\n4 5 6\n", "M.txt:1: 'x' is not a number"},
                 {"x 2\n3 4\n5 6\n", "M.txt:1: 'x' is not a number"},
                 {"a b 3\n4 5 6\n", "M.txt:1: 'a' is not a number"},
                 {"1 2 x 3\n4 5 6\n", "M.txt:1: 'x' is not a number"},
                 {"about 1\n2\n3\n", "M.txt:1: 'about' is not a number"},
                 {"1.O\n2\n3\n", "M.txt:1: '1.O' is not a number"},
                 {"O.5\n2\n3\n", "M.txt:1: 'O.5' is not a number"},
                 {"$1,$2\n3,4\n", "M.txt:1: '$1' is not a number"},
                 {"n/a,n/a\n3,4\n", "M.txt:1: 'n/a' is not a number"},
                 {"a,b\nx,2\n3,4\n", "M.txt:2: 'x' is not a number"}});
    CHECK(test::factorsOf("#x 2\n3 4\n", "1\n2\n").m.elements == std::vector<float>{3, 4});
}

TEST_CASE("A spreadsheet error is not skipped as a comment", "[io]") {
    checkFaults({{"#N/A,2\n3,4\n", "M.txt:1: '#N/A' is not a number"},
                 {"1\n#DIV/0!\n3\n", "M.txt:2: '#DIV/0!' is not a number"},
                 {"1;2\n#NV;4\n", "M.txt:2: '#NV' is not a number"},
                 {"1\t#NAME?\n3\t4\n", "M.txt:1: '#NAME?' is not a number"}});
}

TEST_CASE("An empty cell is named, wherever it is", "[io]") {
    checkFaults({{"1,2,3\n4,,6\n", "M.txt:2: cell 2 is empty"},
                 {"1,2,3\n,5,6\n", "M.txt:2: cell 1 is empty"},
                 {"1,2,3\n4,5,\n", "M.txt:2: cell 3 is empty"},
                 {"1,2,\n4,5,6\n", "M.txt:1: cell 3 is empty"},
                 {",2,3\n4,5,6\n", "M.txt:1: cell 1 is empty"},
                 {"1,2,3\n4,,\n", "M.txt:2: cell 2 is empty"},
                 {",1.5\n2,\n", "M.txt:1: cell 1 is empty"},
                 {",1,2,3\n", "M.txt:1: cell 1 is empty"},
                 {"1;\"\";3\n", "M.txt:1: cell 2 is empty"},
                 {"1\t\t3\n4\t\t6\n", "M.txt:1: cell 2 is empty"},
                 {"1\t2\t3\n\t5\t6\n", "M.txt:2: cell 1 is empty"},
                 {",0,1\n0,1.5,2.5\n", "M.txt:1: cell 1 is empty"}});
}

TEST_CASE("The row of the odd length is named", "[io]") {
    checkFaults({{"1 2 3\n4 5\n6 7 8\n", "M.txt:2: this row has 2 numbers, but line 1 has 3"},
                 {"7 8\n3 4 5\n6 7 8\n", "M.txt:1: this row has 2 numbers, but line 2 has 3"},
                 {"1 2\n3 4\n5\n", "M.txt:3: this row has 1 number, but line 1 has 2"},
                 {"1 2 3\n1 2 3 4\n1 2 3\n", "M.txt:2: this row has 4 numbers, but line 1 has 3"},
                 {test::countingText(255, 16), "M.txt:16: this row has 15 numbers"}});
}

TEST_CASE("A stated shape must be true", "[io]") {
    checkFaults(
        {{"2 3\n1 2 3\n4 5\n", "M.txt:3: this row has 2 numbers, but the stated shape is 2x3"},
         {"# rows: 2\n# columns: 2\n1 2\n", "M.txt:3: the stated shape 2x2 needs 4 numbers"},
         {"# rows: 0\n# columns: 2\n", "M.txt:1: '0' is not a size"},
         {"# rows: 1\n# columns: -2\n1 2\n", "M.txt:2: '-2' is not a size"},
         {"# rows: 1\n# columns: 1\n# rows: 2\n1\n", "M.txt:3: a second shape"}});
    CHECK_THAT(
        faultIn("3 3\n1 2 3\n4 5 6\n"),
        ContainsSubstring("is the shape, correct it: 3x3 needs 9 numbers, and the file has 6"));
}

TEST_CASE("A value beyond float is named", "[io]") {
    checkFaults({{"1 2\n3 3.5e38\n", "M.txt:2: '3.5e38' is too large for a float"},
                 {"-1e5000\n", "M.txt:1: '-1e5000' is too large"},
                 {"1,5e39;2\n", "M.txt:1: '1,5e39' is too large"}});
}

TEST_CASE("nan and inf are refused, and a row of them is no title", "[io]") {
    checkFaults({{"NaN NaN\n3 4\n", "M.txt:1: 'NaN' is not a finite number"},
                 {"1 2\n-inf 4\n", "M.txt:2: '-inf' is not a finite number"}});
}

TEST_CASE("A comma that could mean two things is refused", "[io]") {
    checkFaults({{"1,234\t2,000\n", "M.txt:1: the comma in '1,234' could mark decimals or thous"},
                 {"\"1,234\",5\n", "M.txt:1: the comma in '1,234' could mark decimals or thous"},
                 {"1.234;5\n2,5;6\n", "M.txt:2: '2,5' has a comma where '1.234' on line 1 has a"},
                 {"1,000\n2,500\n", "M.txt:1: the comma before '000' could end a cell"},
                 {"1,5\n3,05\n", "M.txt:2: the comma before '05' could end a cell"},
                 {"12,34.5 1\n", "M.txt:1: '12,34.5' is not a number"}});
}

TEST_CASE("Row labels are not read as a column", "[io]") {
    const std::string message = "M.txt:1: the first column has no title";
    checkFaults({{",a,b\n0,1.5,2.5\n1,3.5,4.5\n", message},
                 {"\"\",\"V1\",\"V2\"\n\"1\",1.5,2.5\n\"2\",3.5,4.5\n", message},
                 {"\"V1\" \"V2\"\n\"1\" 1.5 2.5\n\"2\" 3.5 4.5\n", message}});
    CHECK(course::parseTable("M.txt", "#,a,b\n0,1,2\n").values == std::vector<float>{0, 1, 2});
}

TEST_CASE("Layouts that are not one matrix row by row are refused", "[io]") {
    checkFaults(
        {{"# name: I\n# type: diagonal matrix\n# rows: 4\n# columns: 4\n1\n1\n1\n1\n",
          "M.txt:2: '# type: diagonal matrix' announces a layout"},
         {"# name: r\n# type: double_range\n# base, limit, increment\n1 9 2\n", "M.txt:2: '# type"},
         {"# name: A\n# type: int32 matrix\n# ndims: 2\n 2 2\n1\n3\n2\n4\n", "M.txt:3: '# ndims"},
         {"%%MatrixMarket matrix array real general\n2 2\n1\n3\n2\n4\n", "M.txt:1: '%%Matrix"},
         {"# name: a\n# type: scalar\n1\n# name: b\n# type: scalar\n2\n",
          "M.txt:5: a second variable"}});
}

TEST_CASE("A file without numbers is refused", "[io]") {
    const std::string message = "M.txt holds no numbers";
    checkFaults({{"", message}, {"\uFEFF", message}, {"\n \n,,\n# nothing\n", message}});
}

TEST_CASE("A stated shape or a product past the limit is refused", "[io]") {
    const std::string over = "over the limit of 16777216 numbers";
    CHECK_THAT(faultIn("# rows: 4097\n# columns: 4096\n1\n"), ContainsSubstring(over));
    CHECK_THAT(faultIn("2000000000 2000000000\n1 2 3\n"), ContainsSubstring(over));
    CHECK_THAT(test::errorOf(test::countingText(4097, 1), test::countingText(4096, 4096)),
               ContainsSubstring("would be 4097x4096, which is " + over));
}

TEST_CASE("The limit on a file's numbers is exact", "[io]") {
    std::string line;
    for (int i = 0; i < 4096; ++i) {
        line += "1 ";
    }
    std::string text;
    for (int i = 0; i < 4096; ++i) {
        text += line + "\n";
    }
    CHECK_THAT(faultIn(text + "1"), StartsWith("M.txt:4097: the file passes the limit"));
}
