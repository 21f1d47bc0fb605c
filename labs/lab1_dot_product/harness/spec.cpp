// Lab 1's buffers, cases and measures.
#include "gold.h"
#include "grader/describe/measures.h"
#include "grader/describe/reduction_mistakes.h"
#include "grader/describe/sums.h"

namespace spec {
namespace {

Spec makeSpec() {
    Spec lab;
    lab.number = 1;
    lab.title = "dot product";
    lab.launchFunctions = {"launchDotProduct"};
    lab.sizes = {{"n"}};
    lab.buffers = {{"a", Role::kInput, Scalar::kFloat, vectorOf(0)},
                   {"b", Role::kInput, Scalar::kFloat, vectorOf(0)},
                   {"result", Role::kOutput, Scalar::kFloat, fixedLength(1)}};
    lab.gold = [](const Question& q) {
        return Values{lab1::computeGold(q.inputs[0].floats(), q.inputs[1].floats())};
    };
    describeSums(lab, {sizeNumber(0)});

    lab.predicted = casesOf({{1 << 28}});
    lab.isSpeedIndependentOfValues = true;
    lab.profiled = {65536};
    lab.parts = {
        {"blocks", "Whole blocks", casesOf({{32}, {256}, {1024}, {4096}, lab.profiled})},
        {"edges", "Any length",
         casesOf({{1}, {2}, {7}, {31}, {33}, {255}, {257}, {1023}, {1025}, {10007}})},
        {"large", "Over a million", casesOf({{(1 << 20) + 4099}})},
        {"precision",
         "Float precision",
         {{{3}, Data::kReal},
          {{64}, Data::kReal},
          {{2053}, Data::kReal},
          {{1 << 17}, Data::kWide}}},
        {"again", "Called again", casesOf({{3000}}, Call::kAgain)},
        parallelism(),
        coalescing(),
        bankConflicts(),
        fewAtomics(),
    };
    lab.overflows = {{{INT_MAX}, Data::kExact, Call::kDevice, {1000}}};

    lab.mistakes = reductionMistakes(Team::kGrid);
    lab.traits = traitsOfVectors();
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=1` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
