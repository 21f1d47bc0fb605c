// Lab 2's buffers, cases and measures.
#include "gold.h"
#include "grader/describe/measures.h"
#include "grader/describe/reduction_mistakes.h"
#include "grader/describe/sums.h"

namespace spec {
namespace {

bool repeatsFirstPair(const Attempt& attempt) {
    return attempt.gives(std::vector(attempt.gold.size(), attempt.gold[0]));
}

bool readsInterleaved(const Attempt& attempt) {
    const std::vector<float>& a = attempt.inputs[0].floats();
    std::vector<double> results(attempt.gold.size());
    for (std::size_t i = 0; i < a.size(); ++i) {
        results[i % results.size()] += double{a[i]} * attempt.inputs[1].floats()[i];
    }
    return attempt.gives(results);
}

Spec makeSpec() {
    Spec lab;
    lab.number = 2;
    lab.title = "scalar products";
    lab.launchFunctions = {"launchScalarProducts"};
    lab.sizes = {{"vectorCount"}, {"elementCount"}};
    lab.buffers = {{"a", Role::kInput, Scalar::kFloat, matrixOf(0, 1)},
                   {"b", Role::kInput, Scalar::kFloat, matrixOf(0, 1)},
                   {"results", Role::kOutput, Scalar::kFloat, vectorOf(0)}};
    lab.gold = [](const Question& q) {
        return lab2::computeGold(q.inputs[0].floats(), q.inputs[1].floats(), q.sizes[0],
                                 q.sizes[1]);
    };
    describeSums(lab, {sizeNumber(1)});

    lab.predicted = casesOf({{65536, 4096}, {4194304, 64}, {256, 4096}});
    lab.isSpeedIndependentOfValues = true;
    lab.profiled = {32, 2048};
    lab.parts = {
        {"blocks", "Whole blocks",
         casesOf({{1, 256}, {2, 32}, {4, 1024}, {32, 256}, lab.profiled})},
        {"edges", "Any shape",
         casesOf({{1, 1},
                  {3, 2},
                  {2, 7},
                  {5, 31},
                  {33, 33},
                  {7, 257},
                  {3, 1025},
                  {257, 3},
                  {1031, 5},
                  {261, 259}})},
        {"large", "Many, or long", casesOf({{65539, 2}, {3, 350003}})},
        {"precision",
         "Float precision",
         {{{20, 3}, Data::kReal}, {{8, 64}, Data::kReal}, {{4, 8192}, Data::kWide}}},
        {"again", "Called again", casesOf({{9, 300}}, Call::kAgain)},
        parallelism(),
        coalescing(),
        bankConflicts(),
        fewAtomics(),
    };
    lab.overflows = {{{65538, 32768}, Data::kExact, Call::kDevice, {2, 32768}}};

    lab.mistakes = reductionMistakes(Team::kBlock);
    lab.mistakes.push_back(
        {"first-pair", "Every result is that of the first pair: pair v starts at v * elementCount.",
         repeatsFirstPair});
    lab.mistakes.push_back({"interleaved",
                            "That reads the vectors as interleaved. They lie back to back: element "
                            "i of pair v is at v * elementCount + i.",
                            readsInterleaved});
    lab.traits = {
        sizesWhere("a vector fills whole blocks of 256",
                   [](const Sizes& sizes) { return sizes[1] % 256 == 0; }),
        sizesWhere("there is one pair", [](const Sizes& sizes) { return sizes[0] == 1; }),
        sizesWhere("there are short vectors, of at most 64",
                   [](const Sizes& sizes) { return sizes[1] <= 64; }),
    };
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=2` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
