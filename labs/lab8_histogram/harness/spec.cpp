// Lab 8's buffers, cases and measures.
#include <string_view>

#include "gold.h"
#include "grader/describe/measures.h"
#include "mistakes.h"

namespace spec {
namespace {

constexpr std::uint8_t kCommonValue = 200;
constexpr int kProfiledBytes = 1 << 20;

// In "uniform", or without a variant, all 256 values are as likely.
Arrays generate(const Question& question, Random& random) {
    constexpr std::string_view kLetters =
        "     eeeettttaaaooiinnsshhrrddllcumwfgypbvkjxqz,.\nTAI019";
    constexpr unsigned kMeanRun = 24;
    // The counters depend on the bytes, and the handout's must come out at any seed.
    if (question.sizes[0] == kProfiledBytes && question.of.hiddenNumber == 0) {
        random.seed(1);
    }
    const std::string& variant = question.of.variant;
    std::vector<std::uint8_t> bytes(question.sizes[0]);
    const auto fill = [&bytes](auto valueAt) {
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            bytes[i] = static_cast<std::uint8_t>(valueAt(i));
        }
    };
    if (variant == "text") {
        fill([&](std::size_t) { return kLetters[random() % kLetters.size()]; });
    } else if (variant == "high") {
        fill([&](std::size_t) { return 128 + random() % 128; });
    } else if (variant == "ramp") {
        fill([](std::size_t i) { return i; });
    } else if (variant == "same" || variant == "zeros") {
        fill([value = variant == "same" ? 255 : 0](std::size_t) { return value; });
    } else if (variant == "skewed") {
        fill([&](std::size_t) { return random() % 10 == 0 ? random() : kCommonValue; });
    } else if (variant == "runs") {
        fill([&](std::size_t i) {
            return i == 0 || random() % kMeanRun == 0 ? random() : bytes[i - 1];
        });
    } else {
        fill([&](std::size_t) { return random(); });
    }
    return {bytes};
}

// A case that is too large to hold has zeros before its tail, and those are counted too.
Values gold(const Question& question) {
    Values counts = lab8::computeGold(question.inputs[0].as<std::uint8_t>());
    counts[0] += question.of.sizes[0] - question.sizes[0];
    return counts;
}

Case bytesOf(int n, const std::string& variant = "") {
    return casesOf(variant, {{n}})[0];
}

Spec makeSpec() {
    Spec lab;
    lab.number = 8;
    lab.title = "histogram";
    lab.launchFunctions = {"launchHistogram"};
    lab.sizes = {{"n"}};
    lab.buffers = {{"bytes", Role::kInput, Scalar::kUint8, vectorOf(0)},
                   {"counts", Role::kOutput, Scalar::kUint32, fixedLength(lab8::kBinCount)}};
    lab.generate = generate;
    lab.gold = gold;

    lab.profiled = {kProfiledBytes};
    const auto bytes = [](const Run& run) { return run.sizes[0]; };
    lab.parts = {
        {"blocks", "Whole blocks", casesOf("text", {{256}, {1024}, {2048}, {32768}})},
        {"edges", "Any length",
         casesOf("text", {{1}, {3}, {15}, {17}, {31}, {255}, {513}, {1031}, {10007}})},
        {"values",
         "All 256 values",
         {bytesOf(256, "ramp"), bytesOf(1000, "high"), bytesOf(4099), {lab.profiled}}},
        {"skew",
         "One value, and runs",
         {bytesOf(4099, "same"), bytesOf(4099, "zeros"), bytesOf(10007, "skewed"),
          bytesOf(10007, "runs")}},
        {"large",
         "Counts past 65,535",
         {bytesOf(70001, "same"), bytesOf((1 << 20) + 4099, "skewed")}},
        {"again", "Called again", casesOf({{40000}}, Call::kAgain)},
        parallelism(),
        coalescing("Let neighbouring threads of a warp read neighbouring bytes, or neighbouring "
                   "whole words."),
        {"atomics",
         "Few global atomics",
         {},
         costPer({{"global_atomics", 1}}, bytes, "global atomics for each byte",
                 "Count in shared memory first, and give each block many more bytes than it has "
                 "bins.")},
    };
    lab.overflows = {{{INT_MAX}, Data::kExact, Call::kDevice, {1000}}};
    lab.predicted = {bytesOf(1 << 24, "uniform"), bytesOf(1 << 24, "skewed")};

    lab.mistakes = lab8::mistakes();
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=8` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
