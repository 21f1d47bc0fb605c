// Lab 9's buffers, cases and measures.
#include <algorithm>

#include "gold.h"
#include "grader/describe/measures.h"
#include "mistakes.h"

namespace spec {
namespace {

// Digits from 1 to 9 give sums that a student can check by eye, and a lost element always shows.
Arrays generate(const Question& question, Random& random) {
    const std::string& variant = question.of.variant;
    std::vector<unsigned> in(question.sizes[0]);
    std::generate(in.begin(), in.end(), [&]() -> unsigned {
        if (variant == "wrapping") {
            return random() | 0x40000001U;  // No float holds such a number.
        }
        // Whole tiles of zeros stall a scan that takes a total of 0 to mean "not ready yet".
        return variant == "zeros" ? 0 : 1 + random() % 9;
    });
    if (variant == "zeros") {
        in.back() = 1;
    }
    return {in};
}

Part fewPasses() {
    const auto elements = [](const Run& run) { return run.sizes[0]; };
    return {"traffic",
            "Few passes",
            {},
            costPer({{"global_load_bytes", 1}, {"global_store_bytes", 1}}, elements,
                    "bytes of global memory for each element",
                    "Make the steps of the scan in shared memory or with shuffles, so that each "
                    "element is read and written only once or twice.")};
}

Spec makeSpec() {
    Spec lab;
    lab.number = 9;
    lab.title = "scan";
    lab.launchFunctions = {"launchScan"};
    lab.sizes = {{"n"}};
    lab.buffers = {{"in", Role::kInput, Scalar::kUint32, vectorOf(0)},
                   {"out", Role::kOutput, Scalar::kUint32, vectorOf(0)}};
    lab.generate = generate;
    lab.gold = [](const Question& question) {
        return joined(lab9::computeGold(question.inputs[0].as<unsigned>()));
    };
    lab.passes = 2;

    lab.profiled = {65536};
    lab.predicted = casesOf({{1 << 28}, {1 << 20}});
    lab.isSpeedIndependentOfValues = true;
    std::vector<Case> values = casesOf("wrapping", {{5}, {300}, {40009}});
    values.push_back(casesOf("zeros", {{40001}})[0]);
    lab.parts = {
        {"tile", "One tile", casesOf({{1}, {2}, {7}, {32}, {33}, {100}, {255}, {256}})},
        // A wrong look-back needs several large tiles to show, and should show in a plain case.
        {"tiles", "Several tiles",
         casesOf({{257}, {512}, {1023}, {1025}, {4096}, {39989}, lab.profiled})},
        // The second is three levels even of blocks of 1,024.
        {"levels", "Three levels", casesOf({{66049}, {(1 << 20) + 4099}})},
        {"values", "Any values", values},
        {"again", "Called again", casesOf({{40003}}, Call::kAgain)},
        parallelism(),
        coalescing(),
        bankConflicts(),
        fewPasses(),
    };
    lab.overflows = {{{INT_MAX}, Data::kExact, Call::kDevice, {1000}}};

    lab.mistakes = lab9::mistakes();
    lab.traits = traitsOfVectors("tile");
    lab.traits.push_back(
        sizesWhere("n is at most 1,024", [](const Sizes& n) { return n[0] <= 1024; }));
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=9` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
