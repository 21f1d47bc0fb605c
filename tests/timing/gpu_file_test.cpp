// The reader of data/gpus/*.ini.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "sim/timing/gpu/gpu.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace {

sim::timing::Gpu gpuFrom(const std::string& text) {
    const test::ScratchDir scratch;
    return sim::timing::loadGpu(scratch.write("mine.ini", text),
                                test::repositoryRoot() / "data/gpus");
}

}  // namespace

TEST_CASE("A GPU's file takes what it lacks from another, however an editor saved it", "[timing]") {
    const sim::timing::Gpu gpu = gpuFrom(GENERATE(
        "like = h100\nsms = 66\n", "\xef\xbb\xbf[gpu]\r\n\tsms=66 # half\r\n\r\nlike = H100",
        "like = a100\nsms = 6.6e1\nl2_bytes = 52428800\n", "like = h100\rsms = 66\r"));
    CHECK(gpu.id == "mine");
    CHECK(gpu.sms == 66);
    CHECK(gpu.l2Bytes == 50 << 20);
    CHECK_FALSE(gpu.isMeasured);
}

TEST_CASE("A bad line of a GPU's file is named", "[timing]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"like = h100\nsms 66\n", "mine.ini:2 is no line"},
        {"like = h100\nsm = 66\n", "mine.ini:2 is no line"},
        {"sms = 1\nsms = 2\n", "mine.ini:2 gives sms again"},
        {"like = h100\nsms = 0\n", "gives \"0\" for sms"},
        {"like = h100\nsms = 1e9\n", "of at most 8192"},
        {"like = h100\nfp32_lanes = nan\n", "gives \"nan\""},
        {"like = h100\ndram_efficiency = 0,9\n", "gives \"0,9\""},
        {"like = h100\nl2_bytes = 50 MB\n", "with no unit"},
        {"like = h300\n", "no GPU called \"h300\""},
        {"", "lacks capability"},
    }));
    CHECK_THROWS_WITH(gpuFrom(text), Catch::Matchers::ContainsSubstring(message));
}
