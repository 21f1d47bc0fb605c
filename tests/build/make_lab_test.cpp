// `make lab<N>` builds the file that was asked for, or nothing.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <chrono>

#include "support/toy_course.h"

namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using test::ToyCourse;

// What ./lab7 prints after this command.
std::string buildAndRun(const ToyCourse& course, const std::vector<std::string>& arguments) {
    const test::Outcome build = course.make(arguments);
    INFO(build.out + build.err);
    REQUIRE(build.err.empty());
    REQUIRE(build.status == 0);
    return course.run({"./lab7"}).out;
}

void writeOldFile(const ToyCourse& course, const std::string& name, int answer) {
    fs::last_write_time(course.write(name, ToyCourse::submission(answer)),
                        fs::file_time_type::clock::now() - std::chrono::hours(24));
}

}  // namespace

TEST_CASE("make lab follows every change of submission, and rebuilds for no less", "[build]") {
    ToyCourse course;
    course.environment.insert({{"ARCH", "x86_64"}, {"BUILD", "x86_64-conda"}, {"SRC", "/src"}});

    CHECK(buildAndRun(course, {"lab7"}) == "labs/lab7_toy/toy.cu 0");
    CHECK(course.has("build/obj"));
    CHECK(buildAndRun(course, {"lab7", "SOLUTION=1"}) == "solutions/lab7_toy/toy.cu 1");
    CHECK(buildAndRun(course, {"lab7", "SOLUTION=fast"}) == "solutions/lab7_toy/toy.cu 1");

    writeOldFile(course, "solutions/lab7_toy/9_lower.cu", 9);
    writeOldFile(course, "solutions/lab7_toy/10_top.cu", 10);
    CHECK(buildAndRun(course, {"lab7", "SOLUTION=fast"}) == "solutions/lab7_toy/10_top.cu 10");

    CHECK(course.make({"lab7"}).out == "  ready    ./lab7\n");
    CHECK(course.run({"./lab7"}).out == "labs/lab7_toy/toy.cu 0");

    writeOldFile(course, ToyCourse::kStudent, 5);
    CHECK(buildAndRun(course, {"lab7"}) == "labs/lab7_toy/toy.cu 5");

    course.write("labs/lab7_toy/toy.h", "#error the header changed\n");
    const test::Outcome broken = course.make({"lab7"});
    CHECK(broken.status == 2);
    CHECK_THAT(broken.err, ContainsSubstring("the header changed"));
    CHECK_FALSE(course.has("lab7"));
}

TEST_CASE("A build folder knows its headers however BUILD= spells it", "[build]") {
    ToyCourse course;
    const test::ScratchDir elsewhere;
    const fs::path build = elsewhere.write("out/.keep", "").parent_path();
    course.environment["HOME"] = build.parent_path().string();
    REQUIRE(course.make({"lab7", "BUILD=" + (build / "../out/.").string()}).status == 0);
    CHECK(course.make({"lab7", "BUILD=~/out"}).out == "  ready    ./lab7\n");

    course.write("labs/lab7_toy/toy.h", "#error the header changed\n");
    CHECK_THAT(course.make({"lab7", "BUILD=" + build.string()}).err,
               ContainsSubstring("the header changed"));
}

TEST_CASE("SRC= takes a file of any name, from anywhere, with its own headers", "[build]") {
    const ToyCourse course;
    const test::ScratchDir elsewhere;
    int answer = 0;
    for (const std::string name : {"Bo's lab (1).cu", R"($HOME "a,b" `id` #1\%/$(x) é;.txt)"}) {
        const fs::path file = elsewhere.write(
            name, "#include \"toy.h\"\n#include \"mine.h\"\nint answer() { return kMine; }\n");
        elsewhere.write(file.parent_path() / "mine.h",
                        "const int kMine = " + std::to_string(++answer) + ";\n");
        CHECK(buildAndRun(course, {"lab7", "SRC=" + file.string()}) ==
              file.string() + " " + std::to_string(answer));
    }
}

TEST_CASE("A main that is left in the file gives way to the lab's", "[build]") {
    const ToyCourse course;
    course.write(ToyCourse::kStudent, ToyCourse::submission(4) + "int main() { return 1; }\n");
    CHECK_THAT(course.make({"lab7"}).out, ContainsSubstring("has a main of its own"));
    CHECK(course.run({"./lab7"}).out == "labs/lab7_toy/toy.cu 4");
}

TEST_CASE("A slip on the command line is named before any work, and leaves no program", "[build]") {
    using Words = std::vector<std::string>;
    const auto [arguments, message] = GENERATE(table<Words, std::string>({
        {{"lab7", "SOLUTION=2"}, "SOLUTION=2 names no solution. Try SOLUTION=1"},
        {{"lab7", "SOLUTION=1 fast"}, "SOLUTION=1 fast names no solution"},
        {{"lab7", "SRC=no such.cu"}, "SRC=no such.cu is not a file"},
        {{"lab7", "SRC=labs"}, "SRC=labs is not a file"},
        {{"lab7", "SRC=Makefile", "SOLUTION=1"}, "Give only one of them"},
        {{"lab7", "ARCH=hopper"}, "ARCH=hopper is not a compute capability"},
        {{"lab7", "NVCC=/bin/true"}, "NVCC=/bin/true is not the nvcc of CUDA 12 or 13"},
    }));
    const ToyCourse course;
    course.write("lab7", "from an earlier build");

    const test::Outcome outcome = course.make(arguments);
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, ContainsSubstring(message));
    CHECK_FALSE(course.has("lab7"));
    CHECK_FALSE(course.has("build"));
}

TEST_CASE("An unknown lab is answered with the labs there are", "[build]") {
    const test::Outcome outcome = ToyCourse().make({"lab8"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, ContainsSubstring("There is no lab8 under labs/. Try one of: lab7"));
}

TEST_CASE("make clean deletes only what make made", "[build]") {
    const ToyCourse course;
    course.write("M.txt", "mine");
    course.write(".tools/catch2/.pins", "fetched");
    course.write("notes/todo.txt", "mine");

    CHECK(buildAndRun(course, {"-j2", "clean", "lab7"}) == "labs/lab7_toy/toy.cu 0");
    CHECK(course.make({"clean"}).status == 0);
    CHECK_FALSE(course.has("lab7"));
    CHECK_FALSE(course.has("build"));

    CHECK_THAT(course.make({"clean", "BUILD=notes"}).out, ContainsSubstring("notes stays"));
    CHECK(course.read("notes/todo.txt") == "mine");
    CHECK(course.read("M.txt") == "mine");
    CHECK(course.read(".tools/catch2/.pins") == "fetched");
    CHECK(course.read(ToyCourse::kStudent) == ToyCourse::submission(0));
}

TEST_CASE("make help lists the labs and the commands, and builds nothing", "[build]") {
    const ToyCourse course;
    const std::string help = course.make({"help"}).out;
    for (const std::string goal : {"lab7", "test", "lint", "format", "doctor", "clean"}) {
        CHECK_THAT(help, ContainsSubstring("make " + goal + " "));
    }
    CHECK(course.make({}).out == help);
    CHECK_FALSE(course.has("build"));
}

TEST_CASE("Code that is too new for the machine's GPU fails with a note on what to do", "[build]") {
    const ToyCourse course;
    course.write(
        "labs/lab7_toy/toy.cu",
        ToyCourse::submission(0) + R"(__global__ void wait() { asm("cp.async.wait_all;"); })");
    const test::Outcome old = course.make({"lab7", "ARCH=75"});
    CHECK(old.status != 0);
    CHECK_THAT(old.err, ContainsSubstring("__CUDA_ARCH__ >= 800"));
    CHECK(course.make({"lab7", "ARCH=80"}).status == 0);
}
