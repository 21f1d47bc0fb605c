// make gradescope: the zip is unpacked into Gradescope's layout, and both of its scripts are run.
#include <unistd.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "publish/publishing.h"

namespace {

using Catch::Matchers::StartsWith;

test::Outcome makeAutograder(const test::ScratchDir& scratch, const std::string& rubric) {
    return test::makeIn(
        test::repositoryRoot(),
        {"gradescope", "LAB=0", "DEST=" + scratch.path().string(), "VISIBILITY=after_due_date",
         "RUBRIC=" + scratch.write("rubric.json", rubric).string(),
         "BUILD=" + relative(test::buildDir(), test::repositoryRoot()).string()});
}

// Stands for /autograder.
struct Container : test::ScratchDir {
    explicit Container(const std::string& rubric) {
        const test::ScratchDir instructor;
        test::fetchOrSkip("markdown");
        REQUIRE(makeAutograder(instructor, rubric).err.empty());
        test::shell(path(), R"(chmod 755 .; mkdir results; cp "$1" autograder.zip
            python3 -m zipfile -e autograder.zip source
            python3 -c 'import os, zipfile
for each in zipfile.ZipFile("autograder.zip").infolist():
    os.chmod("source/" + each.filename, each.external_attr >> 16)'
            cp source/run_autograder .)",
                    {instructor.path() / "lab0_autograder.zip"});
        test::lendBuild(path() / "source/course");
        test::shell("/", "bash \"$1\"", {path() / "source/setup.sh"});
    }

    // Whatever happens, the results must be complete and add up.
    nlohmann::json submit(const std::map<std::string, std::string>& files,
                          const std::string& beforehand = ":") const {
        test::shell(path(), "rm -rf submission results/*; mkdir submission; " + beforehand);
        for (const auto& [name, text] : files) {
            write("submission/" + name, text);
        }
        test::shell(path(), R"(umask 022; echo '{"previous_submissions": 97531}' >metadata
            mv metadata submission_metadata.json; TOKEN=24680 ./run_autograder)");
        const auto results = nlohmann::json::parse(read("results/results.json"));
        double sum = 0;
        for (const auto& each : results.at("tests")) {
            sum += each.value("score", 0.0);
        }
        CHECK(results.at("score") == sum);
        CHECK(results.at("stdout_visibility") == "hidden");
        return results;
    }
};

std::string addition(const std::string& onHost) {
    return "#include <cstdio>\n#include <cstdlib>\n#include \"vector_add.h\"\n"
           "__global__ void add(const float* a, const float* b, float* c, int n) {\n"
           "    const int i = blockIdx.x * 256 + threadIdx.x;\n"
           "    if (i < n) c[i] = a[i] + b[i];\n}\n"
           "void launchVectorAdd(const float* a, const float* b, float* c, int n) {\n" +
           onHost + "\n    add<<<(n - 1) / 256 + 1, 256>>>(a, b, c, n);\n}\n";
}

}  // namespace

TEST_CASE("The autograder writes a result for whatever is handed in", "[publish]") {
    const Container container(R"({"format": 1, "lab": 0, "parts": {"blocks": {"points": 20}}})");
    CHECK(test::shell(container.path(), "grep -rlI 'BEGIN SOLUTION' source || :").empty());

    const auto right = container.submit({{"my labs/Vector_Add.cu", addition("")},
                                         {"__MACOSX/my labs/._Vector_Add.cu", "\1"},
                                         {"other.cu", ""}});
    CHECK(right.at("score") == 20);
    CHECK(right.at("extra_data").at("status") == "graded");

    const auto broken = container.submit({{"lab0.cu", "<b>\xff"}});
    CHECK(broken.at("score") == 0);
    CHECK_THAT(broken.at("output"), StartsWith("It fails with compile-error at line 1"));

    CHECK_THAT(container.submit({{"report.pdf", ""}}).at("output"),
               StartsWith("There is no vector_add.cu in this submission, which has: report.pdf."));
    CHECK_THAT(
        container.submit({}, "ln -s ../source/settings.json submission/vector_add.cu").at("output"),
        StartsWith("There is no"));
    CHECK_THAT(container.submit({{"a/vector_add.cu", "1"}, {"b/vector_add.cu", "2"}}).at("output"),
               StartsWith("There is more than one"));

    const auto checkNotGraded = [&](const std::string& beforehand, const std::string& reason) {
        const auto results = container.submit({{"vector_add.cu", addition("")}}, beforehand);
        CHECK(results.at("extra_data").at("status") == "ungraded");
        CHECK_THAT(results.at("output"),
                   StartsWith("NOT GRADED") && Catch::Matchers::ContainsSubstring(reason));
    };
    checkNotGraded("echo 'exit 1' >source/course/build/grade/lab0.sh", "grader itself failed");
    checkNotGraded(
        "echo 'echo ptxas died due to signal 9; exit 1' >source/course/build/grade/lab0.sh",
        "lack of memory");
    checkNotGraded("echo 'echo Killed; exit 137' >source/course/build/grade/lab0.sh",
                   "include only what you use");
    checkNotGraded(R"(sed -i 's/"minutes": 10/"minutes": 0/' source/settings.json)",
                   "ran out of time");
    checkNotGraded("rm source/course/build/grade/grader", "grader itself failed");
}

TEST_CASE("On Gradescope, hidden cases count and stay hidden", "[slow][publish]") {
    if (geteuid() != 0) {
        SKIP("Hidden cases need root, as on Gradescope.");
    }
    const Container container(R"({"format": 1, "lab": 0, "secret_seed": 86421357, "parts": {
        "blocks": {"points": 12}, "large": {"points": 8, "hidden": [{"sizes": [4321]}]}}})");
    CHECK(container.submit({{"vector_add.cu", addition("")}}).at("score") == 20);
    const std::string lacking =
        R"(__global__ void k() { int n; asm volatile("mov.u32 %0, %%pm0;" : "=r"(n)); })";
    CHECK_THAT(container.submit({{"vector_add.cu", lacking + "\n" + addition("k<<<1, 1>>>();")}})
                   .at("output"),
               StartsWith("NOT GRADED") && Catch::Matchers::ContainsSubstring("there is no GPU"));

    // It fails the hidden case, and passes on all that it can learn to a case that is shown.
    const std::string root = container.path();
    const nlohmann::json results = container.submit(
        {{"vector_add.cu",
          addition("if (n > 4000 && n < 5000 && n % 2) { fprintf(fopen(\"" + root +
                   "/source/course/build/grade/n\", \"w\"), \"%d\", n); return; }\n"
                   "if (n == 1) { system(\"id -un; cd " +
                   root +
                   "; cat source/course/build/grade/n source/private/* autograder.zip *.json; "
                   "echo $TOKEN; touch results/forged\"); return; }")}});
    CHECK_THAT(results.dump(), Catch::Matchers::ContainsSubstring("> nobody") &&
                                   !Catch::Matchers::ContainsSubstring("4321") &&
                                   !Catch::Matchers::ContainsSubstring("97531") &&
                                   !Catch::Matchers::ContainsSubstring("24680") &&
                                   !Catch::Matchers::ContainsSubstring("86421357"));
    CHECK(container.read("source/course/build/grade/n") == "4321");
    CHECK(!exists(container.path() / "results/forged"));
    for (const auto& each : results.at("tests")) {
        const bool isHidden = each.value("max_score", 0) == 8;
        CHECK(each.at("visibility") == (isHidden ? "after_due_date" : "visible"));
        CHECK((!isHidden || each.at("score") == 4));
    }
}

TEST_CASE("A faulty rubric makes no autograder", "[publish]") {
    const test::ScratchDir scratch;
    test::fetchOrSkip("markdown");
    CHECK_THAT(makeAutograder(scratch, R"({"format": 1, "lab": 3, "parts": {}})").err,
               Catch::Matchers::ContainsSubstring("\"lab\" must be 0"));
    CHECK(!exists(scratch.path() / "lab0_autograder.zip"));
}
