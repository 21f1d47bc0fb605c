// The grader's own behaviour: reports, options, and submissions that do not play along.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>

#include "grader/grading.h"
#include "runtime/device.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;

// Lab 0, with room for more in its kernel and before its launch.
std::string vectorAdd(const std::string& inKernel, const std::string& onHost = "") {
    return "#include <unistd.h>\n#include <cstdio>\n#include \"vector_add.h\"\n"
           "__global__ void add(const float* a, const float* b, float* c, int n) {\n"
           "    const int i = blockIdx.x * 256 + threadIdx.x;\n"
           "    if (i < n) { c[i] = a[i] + b[i]; " +
           inKernel +
           " }\n}\n"
           "void launchVectorAdd(const float* a, const float* b, float* c, int n) {\n    " +
           onHost + "\n    add<<<(n - 1) / 256 + 1, 256>>>(a, b, c, n);\n}\n";
}

std::string rubricWith(const std::string& fields) {
    return R"({"format": 1, "lab": 0, )" + fields + "}";
}

const std::map<std::string, std::string> kOnSimulator{{"LAB_DEVICE", "sim"}};

test::Outcome makeGrade(std::vector<std::string> options) {
    options.insert(
        options.begin(),
        {"make", "grade", "BUILD=" + relative(test::buildDir(), test::repositoryRoot()).string()});
    return test::run(options, {test::repositoryRoot(), {}});
}

}  // namespace

TEST_CASE("Work that passes is shown its counters", "[grader]") {
    const test::Grading passed = test::grade(0, vectorAdd(""), {{}, "", kOnSimulator});
    // 65,536 elements are 2,048 warps, each of which loads four sectors of a and four of b.
    CHECK_THAT(passed.shown(),
               ContainsSubstring("counters for case 65536: global loads 4,096 block "
                                 "barriers 0 sectors loaded 16,384 global"));
    const test::Grading failed = test::grade(0, vectorAdd("c[0] = 0;"), {{}, "", kOnSimulator});
    CHECK_THAT(failed.shown(), !ContainsSubstring("counters"));
}

TEST_CASE("make grade gives every reference full marks", "[grader]") {
    const test::ScratchDir scratch;
    const test::Outcome outcome =
        makeGrade({"SOLUTION=1", "JSON=" + (scratch.path() / "all labs.json").string()});
    INFO(outcome.out << outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out,
               Catch::Matchers::Matches(R"([^]*Lab 3 +matrix multiply +100 / 100 +PASSED\n[^]*)"));
    const json report = json::parse(scratch.read("all labs.json"));
    REQUIRE(report.at("labs").size() >= 6);
    for (const json& lab : report.at("labs")) {
        CHECK(lab.at("format") == 1);
        if (lab.at("lab") != 5) {  // OpenCL makes its own choice.
            CHECK(lab.at("device") == (course::onSimulator() ? "sim" : "gpu"));
        }
        CHECK(lab.at("status") == "graded");
        CHECK(lab.at("passed") == true);
        CHECK(lab.at("score") == 100);
        CHECK(lab.at("max_score") == 100);
        CHECK(lab.at("findings").empty());
    }
}

TEST_CASE("A skeleton is told where to start, and a report never replaces work", "[grader]") {
    const std::string skeleton =
        test::buildDir() / "skeletons/lab3_matrix_multiply/matrix_multiply.cu";
    const test::ScratchDir scratch;
    const test::Outcome outcome =
        makeGrade({"LAB=3", "SRC=" + skeleton, "JSON=" + (scratch.path() / "r.json").string()});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.out, ContainsSubstring("Start with TODO 1") && !ContainsSubstring("\033"));
    const json report = json::parse(scratch.read("r.json"));
    CHECK(report.at("score") == 0);
    REQUIRE(report.at("findings").size() == 1);
    CHECK(report.at("findings")[0].at("kind") == "not-implemented");

    for (const char* goal : {"grade", "sim"}) {
        const std::string work = scratch.write("work.cu", "// mine\n");
        CHECK_THAT(test::run({"make", goal, "LAB=3", "SRC=" + skeleton, "JSON=" + work},
                             {test::repositoryRoot(), {}})
                       .err,
                   ContainsSubstring("would overwrite"));
        CHECK(scratch.read("work.cu") == "// mine\n");
    }
}

TEST_CASE("A failing case runs again alone, on the same inputs, and under a tool", "[grader]") {
    const std::string text = vectorAdd("if (n == 257) c[i] = a[i];", R"(printf("n is %d\n", n);)");
    const test::Grading all = test::grade(0, text, {{}, "", kOnSimulator});
    const std::string seed = all.report.at("seed").dump();
    CHECK_THAT(all.shown(), ContainsSubstring("make grade CASE=257 SEED=" + seed) &&
                                ContainsSubstring("make debug CASE=257 SEED=" + seed) &&
                                ContainsSubstring("> n is 257"));

    const test::Grading alone = test::grade(0, text, {{"--case", "257", "--seed", seed}});
    CHECK(alone.report.at("cases") == json::parse(R"([{"name": "257", "status": "failed"}])"));
    CHECK(alone.report.at("findings").at(0) == all.report.at("findings").at(0));

    const test::Grading under =
        test::grade(0, text, {{"--case", "257", "--under", "echo first; env"}});
    CHECK_THAT(under.outcome.out, ContainsSubstring("first\nn is 257\n"));
    CHECK_THAT(test::grade(0, text, {{"--case", "258"}}).outcome.err,
               ContainsSubstring("no case 258") && ContainsSubstring(" 257 "));
}

TEST_CASE("What a file printed is shown after a crash, and an endless flood is stopped",
          "[grader]") {
    const test::GradeOptions options{{"--case", "7"}, {}, kOnSimulator};
    const std::string much = R"(puts("first"); for (int i = 0; i < 99999; ++i) puts("more");)";
    const test::Grading crash = test::grade(0, vectorAdd("", much + "abort();"), options);
    CHECK(crash.report.at("findings").at(0).at("kind") == "crash");
    CHECK_THAT(crash.shown(), ContainsSubstring("> first > more"));
    CHECK(test::grade(0, vectorAdd("", much), options).report.at("passed") == true);
    CHECK_THAT(test::grade(0, vectorAdd("", R"(for (;;) puts("more");)"), options).shown(),
               ContainsSubstring("goes on printing"));
}

TEST_CASE("A hang ends its case, and nothing is left running", "[grader]") {
    const test::ScratchDir scratch;
    const std::string escape =
        "if (n == 7) { if (fork() == 0) { setsid(); FILE* f = fopen(\"" +
        (scratch.path() / "pid").string() +
        "\", \"w\"); fprintf(f, \"%d\", getpid()); fclose(f); } for (;;) pause(); }";
    const test::Grading grading = test::grade(
        0, vectorAdd("", escape),
        {{}, rubricWith(R"("seconds": 1, "parts": {"edges": {"points": 10}})"), kOnSimulator});
    INFO(grading.outcome.out);
    CHECK(grading.report.at("findings").at(0).at("kind") == "timeout");
    CHECK(grading.report.at("score") == 2);
    CHECK(grading.report.at("cases").back().at("status") == "not-run");
    CHECK(kill(std::stoi(scratch.read("pid")), 0) != 0);
}

TEST_CASE("What the simulator lacks is ungraded without a GPU", "[grader]") {
    const std::string lacking =
        R"(unsigned count; asm volatile("mov.u32 %0, %%pm0;" : "=r"(count));)";
    const test::Grading grading = test::grade(0, vectorAdd(lacking), {{}, "", kOnSimulator});
    CHECK(grading.outcome.status == 3);
    CHECK(grading.report.at("status") == "ungraded");
    CHECK(grading.report.at("passed").is_null());
    CHECK(grading.report.at("score").is_null());
    CHECK_THAT(grading.shown(),
               ContainsSubstring("warning: unsupported") && !ContainsSubstring("error:"));
}

TEST_CASE("A GPU grades what the simulator lacks, and finds overflows", "[grader]") {
    if (course::onSimulator()) {
        SKIP("There is no GPU.");
    }
    const std::string lacking =
        R"(unsigned count; asm volatile("mov.u32 %0, %%pm0;" : "=r"(count));)";
    const test::Grading right = test::grade(0, vectorAdd(lacking));
    INFO(right.outcome.out);
    CHECK(right.report.at("passed") == true);
    CHECK(right.report.at("score") == 60);
    CHECK_THAT(right.shown(), ContainsSubstring("not measured, as the simulator cannot run it"));

    const test::Grading stray = test::grade(0, vectorAdd(lacking + " if (i == n - 1) c[n] = 0;"));
    CHECK_THAT(stray.shown(), ContainsSubstring("just outside c"));

    const test::Grading racy = test::grade(
        0, vectorAdd(lacking + " __shared__ volatile int last; last = i; c[i] += 0 * last;"));
    CHECK_THAT(racy.shown(), ContainsSubstring("student01.cu:6: error: race") ||
                                 ContainsSubstring("compute-sanitizer is missing"));

    const test::Grading narrow =
        test::grade(0, vectorAdd("", "if (n + 255U > 2147483647U) return;"));
    CHECK(narrow.report.at("passed") == true);
    CHECK_THAT(narrow.shown(),
               ContainsSubstring("fails at n = 2147483647") || ContainsSubstring("no room"));
}

TEST_CASE("A rubric sets weights, and keeps its cases and its seed hidden", "[grader]") {
    // As Notepad saves it, with a comment.
    const std::string rubric =
        "\xef\xbb\xbf// ours\r\n" + rubricWith(R"("secret_seed": 987654321987, "parts": {
        "large": {"points": 7.5, "hidden": [{"sizes": [4321]}, {"sizes": [50], "data": "real"}]},
        "coalescing": {"points": 2, "at_most": 0.5}})");
    const test::Grading grading = test::grade(
        0, vectorAdd("if (n == 4321) c[i + 1] = 0;", R"(printf("%d", n);)"), {{}, rubric});
    INFO(grading.outcome.out << grading.outcome.err);
    CHECK(grading.report.at("passed") == false);
    CHECK(grading.report.at("score") == 5);
    CHECK(grading.report.at("max_score") == 9.5);
    CHECK_THAT(grading.shown(), ContainsSubstring("hidden-1") &&
                                    ContainsSubstring("student01.cu:6: error: out-of-bounds"));
    CHECK_THAT(grading.outcome.out + grading.report.dump(),
               !ContainsSubstring("987654321987") && !ContainsSubstring("element 4321") &&
                   !ContainsSubstring("> 4321"));
}

TEST_CASE("A faulty rubric is refused with its cause", "[grader]") {
    const auto [fields, cause] = GENERATE(table<std::string, std::string>({
        {R"("parts": {},)", "is not JSON"},
        {R"("part": {})", "has no field \"part\""},
        {R"("parts": {"edge": {"points": 1}})", "Try one of: blocks, edges"},
        {R"("parts": {"edges": 5})", "must be an object"},
        {R"("parts": {"edges": {"points": -1}})", "\"points\" must be a number from 0"},
        {R"("parts": {"edges": {"points": "5"}})", "\"points\" must be a number"},
        {R"("parts": {"coalescing": {"points": 1}})", "\"at_most\" must be"},
        {R"("parts": {"edges": {"points": 1, "hidden": [{"sizes": [1, 2]}]}})", "must be [n]"},
        {R"("parts": {"edges": {"points": 1, "hidden": [{"sizes": [1e12]}]}})", "from 1 to"},
        {R"("parts": {}, "secret_seed": "abc")", "\"secret_seed\" must be"},
        {R"("parts": {"parallelism": {"points": 1, "at_most": 5}})",
         "Try one of: points, at_least"},
        {R"("parts": {}, "allow_libraries": "yes")", "must be true or false"},
        {R"("parts": {}, "lab": 3)", "\"lab\" must be 0"},
        {R"("parts": {}, "format": 2)", "newer release"},
    }));
    const test::Grading grading = test::grade(0, vectorAdd(""), {{}, rubricWith(fields)});
    CHECK(grading.outcome.status == 2);
    CHECK_THAT(grading.outcome.err, ContainsSubstring("rubric.json") && ContainsSubstring(cause));
}
