// What a rubric decides, and what a grade must not depend on.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "grader/corpus.h"
#include "grader/grading.h"
#include "runtime/device.h"

namespace {

std::string entryText(int lab, const std::string& name) {
    for (const test::CorpusEntry& entry : test::readCorpus()) {
        if (entry.lab == lab && entry.name == name) {
            return entry.text;
        }
    }
    FAIL("The corpus has no " << name);
    return "";
}

// As released in format 1, before there was a part for parallelism.
std::string storedRubric(int lab) {
    return test::ScratchDir().read(test::repositoryRoot() / "tests/grader/format1" /
                                   ("lab" + std::to_string(lab) + ".json"));
}

}  // namespace

TEST_CASE("A stored rubric keeps its parts and their points", "[grader][scoring]") {
    const int lab = GENERATE(0, 1, 2, 3, 4, 5);
    const std::string rubric = storedRubric(lab);
    const test::Grading grading =
        test::grade(lab, test::ScratchDir().read(test::referenceOf(lab)), {{}, rubric});
    const nlohmann::json stored = nlohmann::json::parse(rubric).at("parts");
    CAPTURE(lab);
    REQUIRE(grading.report.at("parts").size() == stored.size());
    for (const nlohmann::json& part : grading.report.at("parts")) {
        CHECK(part.at("max_score") == stored.at(part.at("id")).at("points"));
        CHECK(part.at("score") == part.at("max_score"));
    }
}

TEST_CASE("A stored rubric ranks a race above one thread", "[grader][scoring]") {
    const auto scoreOf = [](const std::string& name) -> double {
        return test::grade(3, entryText(3, name), {{}, storedRubric(3)}).report.at("score");
    };
    CHECK(scoreOf("no-barrier-at-all") == 60);
    CHECK(scoreOf("one-thread") <= 30);
}

TEST_CASE("A rubric can allow libraries", "[grader][scoring]") {
    const auto allowing = [](int lab) {
        nlohmann::json rubric = nlohmann::json::parse(storedRubric(lab));
        rubric["allow_libraries"] = true;
        return rubric.dump();
    };
    const test::Grading thrust =
        test::grade(1, entryText(1, "thrust-inner-product"), {{"--case", "4096"}, allowing(1)});
    CHECK(thrust.report.at("passed") == true);

    const test::Grading cublas = test::grade(3, entryText(3, "cublas"), {{}, allowing(3)});
    INFO(cublas.outcome.out << cublas.outcome.err);
    if (cublas.outcome.err.find("this CUDA toolkit lacks") != std::string::npos) {
        SKIP("This toolkit has no cuBLAS.");
    }
    if (course::onSimulator()) {
        CHECK(cublas.report.at("status") == "ungraded");
        CHECK_THAT(cublas.shown(), Catch::Matchers::ContainsSubstring("needs a GPU"));
    } else {
        CHECK(cublas.report.at("passed") == true);
        CHECK_THAT(cublas.shown(), Catch::Matchers::ContainsSubstring("not measured"));
    }
}

// The grader's folder is copied, with the build script that make writes where a T4 is present.
TEST_CASE("A grade does not depend on the machine's GPU", "[grader][scoring]") {
    namespace fs = std::filesystem;
    const test::ScratchDir scratch;
    const fs::path tools = scratch.path() / "grade";
    fs::create_directory(tools);
    fs::create_directory_symlink(test::buildDir() / "sim", scratch.path() / "sim");
    for (const char* program : {"grader", "find_cuda_device"}) {
        fs::copy(test::buildDir() / "grade" / program, tools);
    }
    const std::string build = scratch.path() / "for_t4";
    const test::Outcome script =
        test::run({"make", "ARCH=75", "BUILD=" + build,
                   "--eval=script: ; $(info $(call build_script,lab3))@:", "script"},
                  {test::repositoryRoot()});
    REQUIRE_THAT(script.out, Catch::Matchers::ContainsSubstring("sm_75"));
    scratch.write("grade/lab3.sh", script.out);
    fs::remove_all(build);
    fs::create_directory_symlink(test::buildDir(), build);

    // The intrinsics of cuda_pipeline.h have a fallback for older GPUs, and this has none.
    const std::string source = scratch.write(
        "student01.cu", test::ScratchDir().read(test::referenceOf(3)) +
                            "__global__ void wait() { asm volatile(\"cp.async.wait_all;\"); }\n");
    const test::Outcome outcome =
        test::run({tools / "grader", "3", "labs/lab3_matrix_multiply/harness/rubric.json", source},
                  {test::repositoryRoot()});
    CHECK_THAT(outcome.out,
               Catch::Matchers::ContainsSubstring("does not compile for this machine's GPU") &&
                   Catch::Matchers::ContainsSubstring("PASSED, with 100 of 100"));
}

TEST_CASE("A leftover main is not run, and costs nothing", "[grader][scoring]") {
    const test::Grading grading = test::grade(
        0, test::ScratchDir().read(test::referenceOf(0)) + "int main() { return 1; }\n");
    CHECK_THAT(grading.shown(), Catch::Matchers::ContainsSubstring("has a main of its own") &&
                                    Catch::Matchers::ContainsSubstring("PASSED, with 100 of 100"));
}

TEST_CASE("SEED=last grades the inputs of the last grade", "[grader][scoring]") {
    const test::ScratchDir seeds;
    const auto seedOf = [&seeds](const std::string& seed) -> int {
        return test::grade(0, "not C++", {{"--seed", seed, "--seeds", seeds.path()}})
            .report.at("seed");
    };
    const int first = seedOf("last");
    CHECK(seedOf("last") == first);
    CHECK(seedOf("1000001") == 1000001);
    CHECK(seedOf("last") == 1000001);
}
