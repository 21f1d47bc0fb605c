// What ./lab11 does with Matrix Market files.
#include <map>

#include "labs/lab_runs.h"
#include "support/scratch.h"

namespace {

std::string market(const std::string& kind, const std::string& rest) {
    return "%%MatrixMarket matrix " + kind + "\n" + rest;
}

const std::string kOneTenHundred = market("array real general", "3 1\n1\n10\n100\n");

}  // namespace

TEST_CASE("Lab 11 multiplies each kind of Matrix Market file", "[labs][lab11]") {
    const std::map<std::string, std::string> products = {
        // Out of order, with an empty row, and two entries in one place.
        {market("coordinate real general", "3 3 4\n3 1 2\n1 3 -1.5\n1 1 4\n3 1 .25e1\n"),
         "3 1\n-146\n0\n4.5\n"},
        {market("coordinate real symmetric", "3 3 3\n1 1 2\n3 1 5\n3 2 7\n"),
         "3 1\n502\n700\n75\n"},
        {market("coordinate integer skew-symmetric", "3 3 1\n2 1 3\n"), "3 1\n-30\n3\n0\n"},
        {market("coordinate pattern symmetric", "3 3 2\n2 2\n3 1\n"), "3 1\n100\n10\n1\n"},
        {market("array real general", "2 3\n1\n2\n3\n0\n5\n6\n"), "2 1\n531\n602\n"},
        // As Windows and Fortran write it.
        {"\xef\xbb\xbf%%MatrixMarket matrix Coordinate REAL general\r\n% caf\xe9\r\n\r\n"
         " 1 3 1\r\n\t1  2  +2.5E+00 \r\n\r\n",
         "1 1\n25\n"},
    };
    const test::ScratchDir scratch;
    const std::string x = scratch.write("x.mtx", kOneTenHundred);
    for (const auto& [matrix, product] : products) {
        CAPTURE(matrix);
        test::checkPassed(test::runLab("lab11/reference", {scratch.write("a.mtx", matrix), x,
                                                           scratch.path() / "y.mtx", "--force"}));
        CHECK(scratch.read("y.mtx") == market("array real general", product));
    }
}

TEST_CASE("Lab 11 reads a gzipped file, and multiplies it by ones", "[labs][lab11]") {
    const test::ScratchDir scratch;
    const std::string file = scratch.path() / "mesh.mtx";
    std::filesystem::copy(test::repositoryRoot() / "data/mesh.mtx", file);
    REQUIRE(test::run({"gzip", file}).status == 0);
    const test::Outcome outcome = test::runLab("lab11/8_larger_l1_cache", {file + ".gz"});
    test::checkPassed(outcome);
    // A corner of the grid has two neighbours, and a point on its edge three.
    CHECK_THAT(outcome.out, Catch::Matchers::ContainsSubstring("36 x 36 with 156 nonzeros") &&
                                Catch::Matchers::ContainsSubstring("y:      2 1 1 1 1 2 "));
}

TEST_CASE("Lab 11 names what is wrong with a file", "[labs][lab11]") {
    const std::string real = "coordinate real general";
    const std::map<std::string, std::string> causes = {
        {"1 2\n3 4\n", "does not start with a line such as"},
        {market(real, "2 2 1\n1 1 1,5\n"), "line 3 is '1 1 1,5'"},
        {market(real, "2 2 1\n0 1 1\n"), "Line 3: Row index out of bounds"},
        {market(real, "2 2 2\n1 1 1\n"), "Truncated file"},
        {market(real, "2 2 0\n"), "has no nonzeros"},
        {market(real, "2 2 1\n1 1 1e39\n"), "beyond the largest float"},
        {market(real, "1 2 2\n1 1 3e38\n1 2 3e38\n"), "the sum of row 1"},
        {market(real, "4000000000 2 1\n1 1 1\n"), "at most 67108864"},
        {market("coordinate complex general", "1 1 1\n1 1 1 2\n"), "it is complex"},
        {market("coordinate real symmetric", "2 2 2\n2 1 5\n1 2 5\n"), "would count twice"},
        {market("array real symmetric", "2 2\n1\n2\n"), "it has 2 entries"},
    };
    const test::ScratchDir scratch;
    for (const auto& [text, cause] : causes) {
        CAPTURE(text);
        test::checkRefused(test::runLab("lab11/reference", {scratch.write("a.mtx", text)}), cause);
    }
}

TEST_CASE("Lab 11 overwrites nothing", "[labs][lab11]") {
    const test::ScratchDir scratch;
    const std::string a =
        scratch.write("a.mtx", market("coordinate pattern general", "2 3 1\n1 1"));
    const std::string x = scratch.write("x.mtx", kOneTenHundred);
    const std::string y = scratch.write("y.mtx", "my work");
    test::checkRefused(test::runLab("lab11/reference", {a, x, y}), "add --force");
    test::checkRefused(test::runLab("lab11/reference", {a, x, x, "--force"}), "the same file");
    test::checkRefused(test::runLab("lab11/reference", {a, a, y, "--force"}), "x must be 3 x 1");
    test::checkFailed(test::runLab("lab11/skeleton", {a, x, y, "--force"}), "Did not write");
    CHECK(scratch.read("y.mtx") == "my work");
}
