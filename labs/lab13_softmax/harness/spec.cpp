// Lab 13's buffers, cases and measures.
#include <algorithm>

#include "gold.h"
#include "grader/describe/measures.h"
#include "mistakes.h"

namespace spec {
namespace {

// A plain row is uniform in [-3, 3). The variants are:
//   zeros   all 0, so that the sum is exact and one lost term shows
//   high    hundreds or thousands above 0, and each row by another amount
//   low     the same below 0, but row 1 is near -1e38, under any round stand-in for -INFINITY
//   spike   one element is 200 above the rest: the last, the first, or any
//   rising  from -60 to 60, so that every element is a new maximum
void fillRow(const std::string& variant, int row, float* values, int columns, Random& random) {
    const auto far = static_cast<float>(300 + 250 * (row % 11));
    const float offset = variant == "high" ? far : variant == "low" ? -far : 0;
    for (int i = 0; i < columns; ++i) {
        const float fraction = static_cast<float>(random() >> 8) * 0x1p-24F;
        const float along = (static_cast<float>(i) + fraction) / static_cast<float>(columns);
        values[i] = variant == "rising" ? 120 * along - 60 : offset + 6 * fraction - 3;
    }
    if (variant == "zeros") {
        std::fill_n(values, columns, 0);
    } else if (variant == "spike") {
        values[row == 0 ? columns - 1 : row == 1 ? 0 : random() % columns] += 200;
    } else if (variant == "low" && row == 1) {
        std::fill_n(values, columns, lab13::kLowest);
        values[random() % columns] /= columns > 1 ? 2 : 1;
    }
}

Arrays generate(const Question& question, Random& random) {
    const int columns = question.sizes[1];
    std::vector<float> in(std::size_t(question.sizes[0]) * columns);
    for (int row = 0; row < question.sizes[0]; ++row) {
        fillRow(question.of.variant, row, &in[std::size_t(row) * columns], columns, random);
    }
    return {std::move(in)};
}

// Each of the sizes with plain rows, and then each with rows of zeros.
std::vector<Case> plainAndZeros(const std::vector<Sizes>& sizes) {
    std::vector<Case> cases = casesOf(sizes);
    for (const Sizes& each : sizes) {
        // In a shorter plain row, every term is larger than the tolerance.
        if (each[1] > 100) {
            cases.push_back(casesOf("zeros", {{std::min(each[0], 2), each[1]}})[0]);
        }
    }
    return cases;
}

std::vector<Case> farFromZero() {
    std::vector<Case> cases;
    for (const char* variant : {"high", "low", "spike", "rising"}) {
        for (const Case& each : casesOf(variant, {{5, 37}, {4, 2053}})) {
            cases.push_back(each);
        }
    }
    for (const char* variant : {"low", "spike"}) {
        cases.push_back(casesOf(variant, {{2, 33001}})[0]);
    }
    cases.push_back(casesOf("low", {{3, 1}})[0]);
    return cases;
}

Part fewPasses() {
    const auto elements = [](const Run& run) { return 1.0 * run.sizes[0] * run.sizes[1]; };
    return {"traffic",
            "Few passes",
            {},
            costPer({{"global_load_bytes", 1}, {"global_store_bytes", 1}}, elements,
                    "bytes of global memory for each element",
                    "Read each element at most three times, and write it once: working out an "
                    "exponential again is cheaper than storing it and loading it back.")};
}

// Many rows give plenty of parallelism even to a thread for each, so this asks how much there is
// within a row. Such a thread gets at most 1. The lab's way moves twice the bytes of a plain loop.
Part cooperation() {
    const auto take = [](const Run& run) {
        return Measurement{threadParallelism(run, 2) / run.sizes[0],
                           "One thread goes through a whole row by itself. Let a block or a warp "
                           "share the columns, and find the maximum and the sum by reductions."};
    };
    return {"cooperation",
            "Threads share a row",
            {},
            {"(work / span) for each row", take, /*isMoreBetter=*/true, /*isOfBestCase=*/true}};
}

Spec makeSpec() {
    Spec lab;
    lab.number = 13;
    lab.title = "softmax";
    lab.launchFunctions = {"launchSoftmax"};
    lab.sizes = {{"rows"}, {"columns"}};
    lab.buffers = {{"in", Role::kInput, Scalar::kFloat, matrixOf(0, 1), true},
                   {"out", Role::kOutput, Scalar::kFloat, matrixOf(0, 1), true}};
    lab.generate = generate;
    lab.gold = [](const Question& question) {
        return lab13::computeGold(question.inputs[0].floats(), question.sizes[1]);
    };
    lab.tolerate = [](const Question& question, Key& key) {
        key.allowedErrors =
            lab13::allowedErrors(question.inputs[0].floats(), question.sizes[1], key.gold);
    };
    lab.passes = 4;
    lab.serialPasses = 2;

    lab.profiled = {128, 1024};
    lab.predicted = casesOf({{131072, 1024}, {1048576, 128}});
    lab.isSpeedIndependentOfValues = true;
    lab.parts = {
        {"short", "Short rows",
         plainAndZeros({{1, 1}, {2, 1}, {1, 2}, {2, 5}, {2, 32}, {9, 33}, {6, 100}, {4, 128}})},
        {"long", "Long rows",
         plainAndZeros(
             {{3, 129}, {2, 256}, {5, 257}, {3, 1025}, {3, 4100}, {1, 16385}, {2, 70001}})},
        {"many", "Many rows", plainAndZeros({{7, 1}, {1031, 3}, {301, 77}, lab.profiled})},
        {"far", "Far from zero", farFromZero()},
        {"again", "Called again", casesOf({{2, 40004}}, Call::kAgain)},
        parallelism(),
        cooperation(),
        coalescing("Let neighbouring threads take neighbouring columns of one row."),
        bankConflicts(),
        fewPasses(),
    };
    lab.overflows = {{{70001, 3}, Data::kExact, Call::kDevice, {2, 3}},
                     {{(1 << 21) + 2, 1025}, Data::kExact, Call::kDevice, {2, 1025}}};

    lab.mistakes = lab13::mistakes();
    lab.traits = {
        sizesWhere("there is one row", [](const Sizes& sizes) { return sizes[0] == 1; }),
        sizesWhere("columns is a multiple of 32", [](const Sizes& s) { return s[1] % 32 == 0; }),
        sizesWhere("columns is at most 32", [](const Sizes& sizes) { return sizes[1] <= 32; }),
        sizesWhere("columns is at most 128", [](const Sizes& sizes) { return sizes[1] <= 128; }),
        sizesWhere("columns is at most 256", [](const Sizes& sizes) { return sizes[1] <= 256; }),
        sizesWhere("columns is at most 1,024", [](const Sizes& sizes) { return sizes[1] <= 1024; }),
    };
    lab.next =
        "try the next rung of the handout's ladder; `make bench LAB=13` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
