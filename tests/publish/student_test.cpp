// A student's day, in a clone of the handout.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <regex>

#include "publish/publishing.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

constexpr const char* kOwnFile = "labs/lab1_dot_product/dot_product.cu";

class Clone {
public:
    // The tests share one, as it takes seconds to build. Each finds the skeleton in place.
    static const Clone& fresh() {
        static const Clone clone;
        clone.shell("git checkout -q .; rm -rf backups submit build/*.hints ../summary");
        return clone;
    }

    std::string shell(const std::string& script) const {
        return test::shell(root_, "export LAB_DEVICE=sim; " + script, {kOwnFile});
    }
    test::Outcome make(const std::vector<std::string>& arguments) const {
        return test::makeIn(root_, arguments);
    }
    std::string read(const std::string& name) const { return scratch_.read(root_ / name); }
    void write(const std::string& name, const std::string& text) const {
        scratch_.write(root_ / name, text);
    }

private:
    Clone() : root_(scratch_.path() / "student01's labs") {
        test::fetchOrSkip("markdown");
        test::shell(test::repositoryRoot(), R"(make handout LAB=1 DEST="$1"; cd "$1"
            git init -q; git add .
            git -c user.name=instructor01 -c user.email=none -c commit.gpgsign=false commit -qm Labs
            git clone -q -c core.autocrlf=true "file://$PWD" "$2")",
                    {scratch_.path() / "origin", root_});
        test::lendBuild(root_);
    }

    test::ScratchDir scratch_;
    std::filesystem::path root_;
};

}  // namespace

TEST_CASE("A clone of the handout builds, and offers only what it has", "[slow][publish]") {
    const Clone& clone = Clone::fresh();
    CHECK_THAT(clone.make({"lab1", "SOLUTION=1"}).err, ContainsSubstring("no solutions"));
    CHECK_THAT(clone.make({"lab3"}).err, ContainsSubstring("Try one of: lab1"));
    CHECK_THAT(clone.shell("make lab1; ./lab1 100 || make doctor"),
               ContainsSubstring("Start with TODO 1") && !ContainsSubstring("SOLUTION") &&
                   ContainsSubstring("For make grade") && !ContainsSubstring("make lint"));
    CHECK(clone.shell("git status --porcelain -- . ':!.tools'").empty());
}

TEST_CASE("The workflow grades what is started, and fails with it", "[slow][publish]") {
    const Clone& clone = Clone::fresh();
    const std::string step = R"(export STARTED=$(make started) GITHUB_STEP_SUMMARY=../summary
        sed -n '/mkdir -p build.reports/,/^$/p' .github/workflows/grade.yml | bash -e || echo failed)";
    CHECK(clone.shell(step) == "Labs started: none\n");

    clone.write(kOwnFile, clone.read(test::referenceOf(1)));
    CHECK_THAT(clone.shell(step), EndsWith("PASSED, with 100 of 100 points\n") &&
                                      !ContainsSubstring("go on to lab 2"));
    CHECK_THAT(clone.read("build/reports/lab1.xml"), ContainsSubstring("failures=\"0\""));

    clone.write(kOwnFile, "#include <none>\n");
    CHECK_THAT(clone.shell(step), EndsWith("\nfailed\n"));
    CHECK_THAT(clone.read("../summary"), ContainsSubstring("none: No such file"));
}

TEST_CASE("Hints come one at a time, and follow what is in the way", "[slow][publish]") {
    const Clone& clone = Clone::fresh();
    CHECK_THAT(clone.make({"hint"}).err, ContainsSubstring("Add LAB="));
    CHECK_THAT(clone.shell("make hint LAB=1 CASE=1"),
               ContainsSubstring("TODO 1") && ContainsSubstring("Hint 1 of 3: There may be more") &&
                   !ContainsSubstring("Hint 2"));

    clone.write("../my $file.cu", "#include <none>\n");
    const std::string again = "make hint LAB=1 SRC='../my $file.cu'";
    CHECK_THAT(clone.shell(again), ContainsSubstring("Hint 1 of 2: Fix only the first error") &&
                                       !ContainsSubstring("Hint 2"));
    CHECK_THAT(clone.shell(again),
               ContainsSubstring("Hint 2 of 2") && ContainsSubstring("no more hints"));

    clone.write("../my $file.cu", "#include <another>\n");
    CHECK_THAT(clone.shell(again),
               ContainsSubstring("Hint 1 of 2") && !ContainsSubstring("Hint 2"));
}

TEST_CASE("make show draws in a clone", "[slow][publish]") {
    const Clone& clone = Clone::fresh();
    clone.write(kOwnFile, clone.read(test::referenceOf(1)));
    CHECK_THAT(clone.shell("make show LAB=1 CASE=1024"), EndsWith("/build/show/lab1.html\n"));
    CHECK_THAT(clone.read("build/show/lab1.html"), ContainsSubstring("steps of the reduction"));
}

TEST_CASE("A lab's hints are all for TODOs that it has", "[publish]") {
    const test::ScratchDir files;
    const std::regex todo("TODO \\d+");
    for (const int lab : test::allLabs()) {
        if (!exists(test::settingOf(lab, "hints.md"))) {
            continue;
        }
        const std::filesystem::path reference = test::referenceOf(lab);
        const std::string hints = files.read(test::settingOf(lab, "hints.md"));
        REQUIRE_THAT(hints, ContainsSubstring("## TODO 1\n\n1. "));
        for (std::sregex_iterator each(hints.begin(), hints.end(), todo), end; each != end;
             ++each) {
            CHECK_THAT(files.read(reference), ContainsSubstring(each->str() + ":"));
        }
    }
}

TEST_CASE("A reset that cannot keep the work changes nothing", "[publish]") {
    const test::ScratchDir scratch;
    scratch.write("skeleton", "TODO");
    scratch.write("work.cu", "mine");
    scratch.write("backups", "in the way");
    const std::vector<std::string> reset{
        "python3", "-B", test::repositoryRoot() / "common/course/student/keeping.py", "work.cu",
        "skeleton"};
    CHECK_THAT(test::run(reset, {scratch.path(), {}}).err, ContainsSubstring("backups"));
    CHECK(scratch.read("work.cu") == "mine");

    std::filesystem::remove(scratch.path() / "backups");
    CHECK(test::run(reset, {scratch.path(), {}}).status == 0);
    CHECK(scratch.read("work.cu") + scratch.read("backups/work-1.cu") == "TODOmine");
}

TEST_CASE("Submitting and resetting lose no work", "[slow][publish]") {
    const Clone& clone = Clone::fresh();
    const std::string skeleton = clone.read(kOwnFile);
    CHECK_THAT(clone.make({"submit", "LAB=1"}).err, ContainsSubstring("still the skeleton"));

    const std::string work = "#include <none>\r\n// caf\xe9\r\n";
    clone.write(kOwnFile, work);
    clone.write("submit/lab1-9.zip", "earlier");
    CHECK_THAT(clone.shell("make answers LAB=1; echo mine >>labs/lab1_dot_product/answers.md\n"
                           "make answers submit LAB=1; rm labs/lab1_dot_product/answers.md"),
               ContainsSubstring("FAILED") &&
                   ContainsSubstring("Hand in submit/lab1-10.zip. It has not passed"));
    clone.shell("python3 -m zipfile -e submit/lab1-10.zip submit");
    CHECK(clone.read("submit/dot_product.cu") == work);
    CHECK_THAT(clone.read("submit/answers.md"), Catch::Matchers::EndsWith("mine\n"));
    CHECK_THAT(clone.read("submit/report.json"), ContainsSubstring("compile-error"));

    clone.shell(
        R"(make reset LAB=1; echo second >"$1"; make reset LAB=1; rm "$1"; make reset LAB=1)");
    CHECK(clone.read(kOwnFile) == skeleton);
    CHECK(clone.shell("cat backups/dot_product-{1,2}.cu; ls backups | wc -l") ==
          work + "second\n2\n");
}

TEST_CASE("make watch grades each save, also one that replaces the file", "[slow][publish]") {
    const Clone& clone = Clone::fresh();
    clone.write(kOwnFile, "#include <first>\n");
    const std::string log = clone.shell(R"(set -m
        make watch LAB=1 >../log 2>&1 &
        trap "kill -INT -$!; wait" EXIT
        await() { for _ in $(seq 600); do test $(grep -c Ctrl-C ../log) = $1 && break; sleep 0.1; done; }
        await 1
        rm "$1"; sleep 0.3; echo '#include <second>' >"$1"
        await 2
        cat ../log)");
    CHECK_THAT(log, Catch::Matchers::Matches(
                        R"([^]*first: No such[^]*Ctrl-C[^]*second: No such[^]*Ctrl-C stops.\n)"));
}
