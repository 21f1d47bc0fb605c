// The parts of `make bench` that decide what is timed and what is made of the times.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <set>

#include "bench/sizes.h"
#include "bench/statistics.h"
#include "bench/sweep.h"
#include "runtime/device.h"
#include "support/paths.h"
#include "support/process.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;

// A build folder of its own, so that this make cannot disturb the one that runs the tests.
test::Outcome makeBench(std::vector<std::string> options, const std::string& device) {
    const std::string build = test::buildDir().lexically_relative(test::repositoryRoot()) / "timed";
    options.insert(options.begin(), {"make", "bench", "BUILD=" + build});
    return test::run(options, {test::repositoryRoot(), {{"LAB_DEVICE", device}}});
}

std::string refusalOf(const std::vector<std::string>& options, const std::string& device = "sim") {
    const test::Outcome outcome = makeBench(options, device);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.out + outcome.err, !ContainsSubstring("cublas"));
    return outcome.err;
}

// What is printed for a lab 1 whose launch function has this body.
std::string benchOf(const std::string& body) {
    const test::ScratchDir scratch;
    const std::string file = scratch.write("student01.cu", R"(#include <cstdlib>
#include "dot_product.h"
__global__ void dot(const float* a, const float* b, float* result, int n) {
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) sum += a[i] * b[i];
    atomicAdd(result, sum);
}
void launchDotProduct(const float* a, const float* b, float* result, int n) {
    cudaMemset(result, 0, sizeof(float));)" + body + "}");
    const test::Outcome outcome = makeBench({"LAB=1", "SIZES=1000003", "SRC=" + file}, "gpu");
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, ContainsSubstring("\n  6_single_pass  "));
    return outcome.out;
}

}  // namespace

TEST_CASE("One slow sample moves neither the median nor the spread", "[bench]") {
    const course::Summary summary = course::summarize({5, 1000, 3, 4, 2});
    CHECK(summary.median == 4);
    CHECK(summary.spread == 0.5);
    CHECK(summary.count == 5);
}

TEST_CASE("Quantiles between two samples are interpolated", "[bench]") {
    const course::Summary two = course::summarize({3, 1});
    CHECK(two.median == 2);
    CHECK(two.spread == 0.5);
    const course::Summary one = course::summarize({7});
    CHECK(one.median == 7);
    CHECK(one.spread == 0);
}

TEST_CASE("SIZES= takes a number for each side, and names what is amiss", "[bench]") {
    const std::vector<std::string> names = {"rows", "columns"};
    CHECK(course::parseSizes(" 3x4\t2147483647x1 ", names) ==
          std::vector<std::vector<int>>{{3, 4}, {2147483647, 1}});
    for (const char* text : {"3", "3x4x5", "3,4", "3 x 4"}) {
        CHECK_THROWS_WITH(course::parseSizes(text, names), ContainsSubstring("rows x columns"));
    }
    for (const char* text : {"3x", "3x0", "3x-1", "3x1e3", "3x2147483648"}) {
        CHECK_THROWS_WITH(course::parseSizes(text, names), ContainsSubstring("SIZES=, columns"));
    }
}

TEST_CASE("SIZES= keeps to a lab's own limits", "[bench]") {
    const auto parse = [](const char* text) {
        return course::parseSizes(text, {"width", "radius"}, {{}, {0, 7}});
    };
    CHECK(parse("5x0 5x7") == std::vector<std::vector<int>>{{5, 0}, {5, 7}});
    CHECK_THROWS_WITH(parse("5x8"), ContainsSubstring("SIZES=, radius"));
    CHECK_THROWS_WITH(parse("5"), ContainsSubstring("as in 1024x7"));
}

TEST_CASE("A sweep's sizes follow from its seed, and are log-uniform within its limits",
          "[bench]") {
    const course::Sweep sweep = {300, {1 << 16, 1 << 16}, 0x1p30};
    const std::vector<std::vector<int>> sizes = course::drawSizes(sweep, 7);
    CHECK(sizes == course::drawSizes(sweep, 7));
    CHECK(sizes != course::drawSizes(sweep, 8));
    CHECK(std::set(sizes.begin(), sizes.end()).size() == 300);
    const auto count = [&](auto is) { return std::count_if(sizes.begin(), sizes.end(), is); };
    CHECK(count([](const auto& s) { return s[0] < 1 || s[0] > 1 << 16; }) == 0);
    CHECK(count([](const auto& s) { return 1.0 * s[0] * s[1] > 0x1p30; }) == 0);
    for (int least = 1; least < 1 << 16; least *= 16) {
        CAPTURE(least);
        CHECK(count([&](const auto& s) { return s[0] >= least && s[0] < 16 * least; }) > 50);
    }
    CHECK(course::drawSizes({}, 1).empty());
    CHECK_THROWS_WITH(course::drawSizes({5, {4}}, 1), ContainsSubstring("more sizes than"));
}

TEST_CASE("make bench says why it cannot run", "[bench]") {
    CHECK_THAT(refusalOf({"LAB=3", "UNDER=ncu"}), ContainsSubstring("Timings need an NVIDIA"));
    CHECK_THAT(refusalOf({"LAB=3", "GPU=none", "SIZES=8x8x8"}),
               ContainsSubstring("only the count"));
    CHECK_THAT(refusalOf({"GPU=h1000"}), ContainsSubstring("names no GPU. Try one of: a100 h100"));
    CHECK_THAT(refusalOf({"SEED=one"}), ContainsSubstring("SEED=one is no seed"));
    CHECK_THAT(refusalOf({"LAB=5"}), ContainsSubstring("LAB=5 has no benchmark"));
    CHECK_THAT(refusalOf({"JSON=out.json"}), ContainsSubstring("concern one lab"));
    CHECK_THAT(refusalOf({"SOLUTION=1"}), ContainsSubstring("Leave out SOLUTION="));
    CHECK_THAT(refusalOf({}, "cpu"), ContainsSubstring("LAB_DEVICE=cpu names no device"));
}

TEST_CASE("Without a GPU, make bench passes on the grader's refusal", "[bench]") {
    const test::ScratchDir scratch;
    const test::Outcome outcome =
        test::run({"python3", "-B", "common/course/bench_counters.py", "--grader",
                   test::buildDir() / "grade/grader", "--json", scratch.path() / "counters.json",
                   "0", "labs/lab0_vector_add/harness/rubric.json", "yours", "deleted.cu"},
                  {test::repositoryRoot()});
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, ContainsSubstring("deleted.cu is not a file that can be read"));
}

TEST_CASE("On a GPU, only right work is timed, and all of it", "[bench]") {
    if (course::onSimulator()) {
        SKIP("There is no GPU.");
    }
    CHECK_THAT(benchOf("dot<<<1, 256>>>(a, b, result, n - 1);"),
               ContainsSubstring("student01.cu: 1 of 1 values are wrong at 1000003"));
    CHECK_THAT(benchOf("dot<<<1, 256>>>(a, nullptr, result, n);"),
               ContainsSubstring("cudaErrorIllegalAddress"));
    CHECK_THAT(benchOf("std::abort();"), ContainsSubstring("student01.cu: it crashed"));
    // The default stream, which has the stopwatch's events, waits for any stream without the flag.
    CHECK_THAT(benchOf(R"(static cudaStream_t stream;
                          if (!stream) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
                          unsigned flags = 0;
                          cudaStreamGetFlags(stream, &flags);
                          if (flags == 0) dot<<<1, 256, 0, stream>>>(a, b, result, n);)"),
               ContainsSubstring("\n  yours  "));
}
