// The forms in which people have a matrix all give the same values.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

#include "io/matrix_texts.h"

namespace {

using test::checkMatrix;
using test::factorsOf;
using test::plainMatrix;

// Each text holds [1.5 -2 3; 4 0.25 600].
void checkForms(const std::vector<std::string>& texts, const std::string& reading) {
    for (const std::string& text : texts) {
        CAPTURE(text);
        const std::vector<float> expected = {1.5F, -2, 3, 4, 0.25F, 600};
        const course::Factors left = factorsOf(text, plainMatrix(3, 1));
        checkMatrix(left.m, 2, 3, expected);
        CHECK(left.mReading == reading);
        checkMatrix(factorsOf(plainMatrix(1, 2), text).n, 2, 3, expected);
    }
}

std::vector<float> valuesOf(const std::string& text) {
    return course::parseTable("M.txt", text).values;
}

}  // namespace

TEST_CASE("Plain text is read a row a line", "[io]") {
    checkForms({"1.5 -2 3\n4 0.25 600\n", "1.5 -2 3\n4 0.25 600", "1.5 -2 3\r\n4 0.25 600\r\n",
                "1.5 -2 3\r4 0.25 600\r", "\n  1.5   -2    3  \n \n  4  .25  6e2 \n\n",
                "+1.5 -2. 3\n4 2.5E-1 +6e+02\n", "\t1.5 -2\t3\n4 0.25 600\n",
                "1.5 \u22122 3\n4 0.25 600\n",
                "# weights; 2, 3\n1.5 -2 3 # first\n  #9 9 9\n% last\n4 0.25 600\n####\n",
                "#!/bin/cat\n# name: A\n# name: B\n# rows: one a sample\n1.5 -2 3\n4 0.25 600\n"},
               "");
}

TEST_CASE("numpy.savetxt and MATLAB -ascii files are read", "[io]") {
    checkForms({"# a b c\n"
                "1.500000000000000000e+00 -2.000000000000000000e+00 3.000000000000000000e+00\n"
                "4.000000000000000000e+00 2.500000000000000000e-01 6.000000000000000000e+02\n",
                "   1.5000000e+00  -2.0000000e+00   3.0000000e+00\r\n"
                "   4.0000000e+00   2.5000000e-01   6.0000000e+02\r\n",
                "   1.5000000e+00\t  -2.0000000e+00\t   3.0000000e+00\t\n"
                "   4.0000000e+00\t   2.5000000e-01\t   6.0000000e+02\t\n"},
               "");
}

TEST_CASE("Octave's header gives the shape", "[io]") {
    checkForms({"# Created by Octave 8.4.0\n# name: A\n# type: matrix\n# rows: 2\n# columns: 3\n"
                " 1.5 -2 3\n 4 0.25 600\n\n\n",
                "# rows: 2\n# columns: 3\n1.5 -2 3 4\n0.25 600\n",
                "1.5,-2,3\n4,0.25,600\n#rows:2,,\n#columns:3,,\n"},
               "as its header states");
}

TEST_CASE("A first line of rows and columns gives the shape", "[io]") {
    checkForms({"2 3\n1.5 -2 3\n4 0.25 600\n", "2 3\n1.5 -2 3 4 0.25 600",
                "2 3\n1.5\n-2\n3\n4\n0.25\n600\n", "2 3\n1.5 -2\n3 4\n0.25 600\n",
                "2 3\n1.5,-2,3\n4,0.25,600\n", "2,3,\n1.5,-2,3\n4,0.25,600\n"},
               "line 1 read as the shape");
}

TEST_CASE("CSV and TSV from a spreadsheet are read", "[io]") {
    checkForms({"1.5,-2,3\n4,0.25,600\n", "\uFEFF1.5,-2,3\r\n4,0.25,600\r\n",
                "1.5, -2, 3\n4 , 0.25 , 600\n", "1.5,-2,3,\n4,0.25,600,\n",
                "1.5,\t-2,\t3,\n4,\t0.25,\t600\n", ",,\n1.5,-2,3\n,,\n4,0.25,600\n,,\n",
                ",1.5,-2,3,,\n,4,0.25,600,,\n", "\"1.5\",\"-2\",\"3\"\n\"4\",\"0.25\",\"600\"\n",
                "1.5\t-2\t3\r\n\t\t\r\n4\t0.25\t600\r\n", "1.5;-2;3\n4;0.25;600\n"},
               "");
}

TEST_CASE("Decimal commas are read where commas cannot separate cells", "[io]") {
    checkForms(
        {"1,5;-2;3\n4;0,25;600\n", "\uFEFF1,500;-2,000;3,000;\r\n;;;\r\n4;2,5E-01;600;\r\n",
         "1,5\t-2\t3\n4\t0,25\t600\n", "1,5 -2 3\n4 0,25 600\n", "\"1,5\",-2,3\n4,\"0,25\",600\n"},
        "decimal commas");
    CHECK(valuesOf("1,234;2,345\n") == std::vector{1.234F, 2.345F});
    CHECK(valuesOf("1,234 0,345\n") == std::vector{1.234F, 0.345F});
    CHECK(valuesOf("sep=;\n1,5\n2,5\n") == std::vector{1.5F, 2.5F});
    CHECK(valuesOf("1,5\n2,5\n") == std::vector<float>{1, 5, 2, 5});
}

TEST_CASE("Thousands separators are read in a number that has a decimal mark too", "[io]") {
    CHECK(valuesOf("\"1,234.5\",2.5\n") == std::vector{1234.5F, 2.5F});
    CHECK(valuesOf("-1.234.567,5;2,5\n") == std::vector{-1234567.5F, 2.5F});
}

TEST_CASE("Titles are skipped, and the reading says so", "[io]") {
    checkForms({"a,b,c\n1.5,-2,3\n4,0.25,600\n", "\uFEFFx1\tx2\tx3\n1.5\t-2\t3\n4\t0.25\t600\n",
                "Col 1,Col 2,Col 3\n1.5,-2,3\n4,0.25,600\n",
                "\"Weights; layer 1, final\",,\n1.5,-2,3\n4,0.25,600\n",
                "Matrix 1\n1.5 -2 3\n4 0.25 600\n", "2x3 matrix\n1.5 -2 3\n4 0.25 600\n",
                "Gr\u00F6\u00DFe;Ma\u00DF;Zahl\n1.5;-2;3\n4;0.25;600\n"},
               "title above line 2 skipped");
    checkForms({"Exported,2024-01-05 10:30\n\nx;y;z\n1.5,-2,3\n4,0.25,600\n"},
               "title above line 4 skipped");
}

TEST_CASE("Values at the ends of float's range are rounded, not refused", "[io]") {
    using Limits = std::numeric_limits<float>;
    CHECK(valuesOf("3.4028235e38 -3.4028235e38 1.17549435e-38 1e-45 1e-40") ==
          std::vector{Limits::max(), -Limits::max(), Limits::min(), Limits::denorm_min(), 1e-40F});
    const std::vector<float> tiny = valuesOf("1e-50 -1e-5000");
    CHECK(tiny == std::vector{0.0F, 0.0F});
    CHECK(std::signbit(tiny.at(1)));
}
