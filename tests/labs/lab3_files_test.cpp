// ./lab3's four forms, end to end.
#include <algorithm>
#include <filesystem>

#include "labs/lab_runs.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

constexpr const char* kM = "1 2 3\n4 5 6\n";
constexpr const char* kN = "7 8\n9 10\n11 12.5\n";

struct Folder : test::ScratchDir {
    Folder() {
        write("M.txt", kM);
        write("N.txt", kN);
    }

    test::Outcome lab3(const std::vector<std::string>& arguments,
                       const std::string& variant = "reference") const {
        return test::runLab("lab3/" + variant, arguments, {path(), {}});
    }

    long fileCount() const {
        return std::distance(std::filesystem::directory_iterator(path()), {});
    }
};

}  // namespace

TEST_CASE_METHOD(Folder, "With no output named, lab 3 prints shapes and writes nothing", "[labs]") {
    const test::Outcome seeded = lab3({});
    test::checkPassed(seeded);
    CHECK_THAT(seeded.out, ContainsSubstring("M: 16 x 16, seeded random"));

    const test::Outcome read = lab3({"M.txt", "N.txt"});
    test::checkPassed(read);
    CHECK_THAT(read.out, ContainsSubstring("M: 2 x 3, from M.txt") &&
                             ContainsSubstring("N: 3 x 2, from N.txt") &&
                             ContainsSubstring("P: 2 x 2\n"));
    CHECK(fileCount() == 2);
}

TEST_CASE_METHOD(Folder, "With three files, lab 3 writes the product", "[labs]") {
    const std::string name = "it's $P 1.txt";
    write(name, "an earlier product\n");
    test::checkPassed(lab3({"M.txt", "N.txt", name}));
    CHECK(read(name) == "58.0 65.5\n139.0 157.0\n");
}

TEST_CASE_METHOD(Folder, "Lab 3 multiplies the samples", "[labs]") {
    const auto data = test::repositoryRoot() / "data";
    test::checkPassed(lab3({data / "M.txt", data / "N.txt", "P.txt"}));
    const std::string p = read("P.txt");
    CHECK(std::count(p.begin(), p.end(), '\n') == 16);
    CHECK(std::count(p.begin(), p.end(), ' ') == 16 * 15);
}

TEST_CASE_METHOD(Folder, "With one file, lab 3 needs --force to replace other contents", "[labs]") {
    test::checkPassed(lab3({"P.txt"}));
    test::checkPassed(lab3({"P.txt"}));

    test::checkRefused(lab3({"M.txt"}), "--force");
    CHECK(read("M.txt") == kM);

    test::checkPassed(lab3({"M.txt", "--force"}));
    CHECK(read("M.txt") == read("P.txt"));
}

TEST_CASE_METHOD(Folder, "Lab 3 never writes over an input", "[labs]") {
    test::checkRefused(lab3({"M.txt", "N.txt", "./N.txt"}), "N.txt");
    test::checkRefused(lab3({"--force", "M.txt", "N.txt", "M.txt"}), "M.txt");
    CHECK(read("M.txt") == kM);
    CHECK(read("N.txt") == kN);
}

TEST_CASE_METHOD(Folder, "A failed run of lab 3 writes nothing", "[labs]") {
    write("P.txt", "keep\n");
    for (const char* variant : {"skeleton", "skips_last_row"}) {
        test::checkFailed(lab3({"M.txt", "N.txt", "P.txt"}, variant), "Did not write P.txt");
        test::checkFailed(lab3({"--force", "P.txt"}, variant), "Did not write P.txt");
        test::checkFailed(lab3({"new.txt"}, variant), "Did not write new.txt");
    }
    CHECK(read("P.txt") == "keep\n");
    CHECK(fileCount() == 3);
}

TEST_CASE_METHOD(Folder, "Lab 3 refuses bad files, and writes nothing", "[labs]") {
    write("bad.txt", "1 2 3\n4 five 6\n");
    test::checkRefused(lab3({"bad.txt", "N.txt", "P.txt"}), "five");
    write("bad.txt", "1 2 3\n4 nan 6\n");
    test::checkRefused(lab3({"bad.txt", "N.txt", "P.txt"}), "nan");
    test::checkRefused(lab3({"M.txt", "absent.txt", "P.txt"}), "absent.txt");
    test::checkRefused(lab3({"N.txt", "N.txt", "P.txt"}), "N.txt");
    CHECK(fileCount() == 3);
}

TEST_CASE_METHOD(Folder, "Lab 3 blames overflow on the inputs, when it happens", "[labs]") {
    write("huge.txt", "3.4028235e38\n");
    write("one.txt", "1\n");
    test::checkPassed(lab3({"huge.txt", "one.txt"}));
    test::checkRefused(lab3({"huge.txt", "huge.txt"}), "overflows at P[0][0]");
    test::checkFailed(lab3({"huge.txt", "huge.txt"}, "skeleton"), "TODO 1");
}

TEST_CASE_METHOD(Folder, "Lab 3 passes cancellation and underflow, with a note", "[labs]") {
    write("row.txt", "1e10 1 -1e10\n");
    write("ones.txt", "1\n1\n1\n");
    write("tiny.txt", "1e-30\n");
    for (const auto& outcome : {lab3({"row.txt", "ones.txt"}), lab3({"tiny.txt", "tiny.txt"})}) {
        test::checkPassed(outcome);
        CHECK_THAT(outcome.out, ContainsSubstring("even zeros would pass"));
    }
    CHECK_THAT(lab3({"M.txt", "N.txt"}).out, !ContainsSubstring("even zeros would pass"));
}
