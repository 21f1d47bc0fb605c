// Choosing the compilers and the architectures, and fetching what is missing.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/toy_course.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using test::ToyCourse;

void fakeGpus(const ToyCourse& course, const std::string& rows) {
    course.fakeProgram("nvidia-smi", "printf '" + rows + "'");
}

// The commands that a build would run.
test::Outcome plan(const ToyCourse& course, const std::string& option = "ARCH=") {
    return course.make({"--dry-run", "lab7", option});
}

}  // namespace

TEST_CASE("Machine code is for the GPUs present or for ARCH=, beside compute_80 PTX", "[build]") {
    const ToyCourse course;
    const std::string ptx = "arch=compute_80,code=compute_80";
    CHECK_THAT(plan(course).out, ContainsSubstring(ptx) && !ContainsSubstring("code=sm_"));

    fakeGpus(course, R"(Tesla T4, 7.5, 580.65.06\nNVIDIA L4, 8.9, 580.65.06\n)");
    CHECK_THAT(plan(course).out, ContainsSubstring(ptx) &&
                                     ContainsSubstring("arch=compute_75,code=sm_75") &&
                                     ContainsSubstring("arch=compute_89,code=sm_89"));

    for (const char* option : {"ARCH=90", "ARCH=sm_90", "ARCH=9.0"}) {
        CHECK_THAT(plan(course, option).out, ContainsSubstring(ptx) &&
                                                 ContainsSubstring("compute_90a,code=sm_90a") &&
                                                 !ContainsSubstring("sm_75"));
    }
    CHECK_THAT(plan(course, "ARCH=990").err, ContainsSubstring("ARCH=990 is unknown to this nvcc"));

    fakeGpus(course, R"(Future GPU, 99.0, 900.1\n)");
    const test::Outcome future = plan(course);
    CHECK_THAT(future.out, ContainsSubstring(ptx) && !ContainsSubstring("code=sm_"));
    CHECK_THAT(future.err, ContainsSubstring("no machine code for the Future GPU"));
}

TEST_CASE("A GPU or a driver that is too old for every toolkit gets a note", "[build]") {
    const ToyCourse course;
    fakeGpus(course, R"(Tesla T4, 7.5, 515.105.01\n)");
    CHECK_THAT(plan(course).err, ContainsSubstring("driver 515 is too old for CUDA 12"));
    fakeGpus(course, R"(Tesla K80, 3.7, 510.47.03\n)");
    CHECK_THAT(plan(course).err, ContainsSubstring("the Tesla K80 is too old for CUDA 12 and 13"));

    course.fakeProgram("nvidia-smi", R"(case $1 in
    *compute_cap*) echo 'Field "compute_cap" is not a valid field to query.'; exit 2 ;;
    *) echo 'Tesla V100, 470.256.02' ;;
esac)");
    CHECK_THAT(plan(course).err, ContainsSubstring("driver 470 is too old for CUDA 12"));
}

TEST_CASE("A pin that has no wheel is not blamed on the network", "[build]") {
    const ToyCourse course;
    course.write("../py_rattler-0.1.0-py3-none-any.whl", "");
    CHECK_THAT(
        course.make({"need-rattler"}).err,
        ContainsSubstring("no build of that for Python 3.") && !ContainsSubstring("network"));
}

TEST_CASE("A GPU's OpenCL driver will do, unless a CPU is wanted", "[build]") {
    ToyCourse course;
    course.write("fake/libOpenCL.a", "!<arch>\n");
    course.write("fake/CL/cl.h", R"(
using cl_uint = unsigned;
using cl_platform_id = const char*;
enum { CL_DEVICE_TYPE_CPU };
inline void clGetPlatformIDs(int, cl_platform_id* all, cl_uint* count) {
    if (all) *all = "only a GPU";
    if (count) *count = 1;
}
inline void clGetDeviceIDs(cl_platform_id, int, int, void*, cl_uint* count) { *count = 0; })");
    course.environment["CPATH"] = course.environment["LIBRARY_PATH"] = course.path("fake");
    CHECK(course.make({"need-opencl", "LAB_DEVICE=auto"}).status == 0);
    CHECK_THAT(course.make({"need-opencl", "LAB_DEVICE=sim"}).err,
               ContainsSubstring("Could not fetch"));
}

TEST_CASE("nvcc gets an older compiler when it refuses the default one", "[build]") {
    const ToyCourse course;
    course.fakeProgram("new-g++", R"(exec g++ "$@")");
    course.fakeProgram("g++-15", R"(exec g++ "$@")");
    course.fakeProgram("picky-nvcc", R"(case "$*" in
    --version) echo 'release 12.4, V12.4.131' ;;
    *new-g++*) echo 'unsupported GNU version!'; exit 1 ;;
    *--dryrun*) echo '#$ LIBRARIES= "-Lfake"' ;;
esac)");
    course.write("fake/libcudart.so", "");

    const std::string commands = course.make({"-n", "lab7", "CXX=new-g++", "NVCC=picky-nvcc"}).out;
    CHECK_THAT(commands, ContainsSubstring("g++-15 -MMD") && ContainsSubstring("new-g++ -Icommon"));
}

TEST_CASE("A checkout whose path nvcc would misread is refused", "[build]") {
    const ToyCourse course;
    const auto moved = course.path("..").lexically_normal() / "lab \"3\"";
    std::filesystem::rename(course.path(""), moved);
    const test::Outcome outcome = test::run({"make", "lab7"}, {moved, course.environment});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, ContainsSubstring("has \" in it") && ContainsSubstring("Rename"));
}

TEST_CASE("A tool that the system has in the pinned version is not fetched", "[build]") {
    const ToyCourse course;
    course.write("common/setup/packages.ini", R"(
[rattler]
pypi = py-rattler==0.25.0
[ruff]
conda = ruff=0.15.9
program = ruff
)");
    const std::string attempt = "Could not fetch py-rattler==0.25.0 from PyPI";

    course.fakeProgram("ruff", "echo ruff 0.15.2");
    CHECK(course.make({"need-ruff"}).status == 0);
    CHECK_FALSE(course.has(".tools/ruff"));

    SECTION("another version will not do") {
        course.fakeProgram("ruff", "echo ruff 0.14.9");
    }
    SECTION("nor will a fetch that was interrupted") {
        course.write(".tools/ruff/bin/ruff", "half a file");
    }
    SECTION("nor one of other pins") {
        course.write(".tools/ruff/.pins", "ruff=0.1.0");
    }
    const test::Outcome offline = course.make({"need-ruff"});
    CHECK(offline.status == 2);
    CHECK_THAT(offline.err, ContainsSubstring(attempt) && ContainsSubstring("Check the network") &&
                                !ContainsSubstring("Traceback"));
    CHECK_FALSE(course.has(".tools/rattler"));
}

TEST_CASE("make doctor reports, and changes nothing", "[build]") {
    const ToyCourse course;
    fakeGpus(course, R"(NVIDIA H100, 9.0, 580.65.06\n)");
    const test::Outcome outcome = course.make({"doctor"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, ContainsSubstring("NVIDIA H100, capability 9.0, driver 580") &&
                                ContainsSubstring("compute_80 PTX, sm_90a") &&
                                ContainsSubstring("libcudart.so"));
    CHECK_FALSE(course.has("build"));
    CHECK_FALSE(course.has(".tools/rattler"));
}

TEST_CASE("The CI script counts what ran, and fails if anything did", "[build]") {
    const std::string allPassed = "echo 'All tests passed (90 assertions in 7 test cases)'";
    const auto [fetch, tests, lint, lastLine, status] =
        GENERATE_COPY(table<std::string, std::string, std::string, std::string, int>({
            {"true", allPassed, "true", "8 passed, 0 failed\n", 0},
            {"true", allPassed, "false", "7 passed, 1 failed\n", 1},
            {"false", allPassed, "true", "8 passed, 1 failed\n", 1},
            {"true", "echo 'test cases: 9 | 6 passed | 2 failed | 1 skipped'; false", "true",
             "7 passed, 2 failed\n", 1},
            {"true", "echo 'test cases: 9 | 8 passed | 1 skipped'", "true", "9 passed, 0 failed\n",
             0},
            {"true", "echo 'compile error'; false", "true", "1 passed, 1 failed\n", 1},
        }));
    const ToyCourse course;
    course.fakeProgram(
        "make", "case $1 in test) " + tests + ";; lint) " + lint + ";; *) " + fetch + ";; esac");

    const test::Outcome outcome = course.run({"bash", ".ci/run"});
    CHECK_THAT(outcome.out, EndsWith("\n" + lastLine));
    CHECK(outcome.status == status);
}
