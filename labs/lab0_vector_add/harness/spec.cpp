// Lab 0's buffers, cases and measures.
#include "grader/describe/measures.h"
#include "vector_add_spec.h"

namespace spec {
namespace {

Spec makeSpec() {
    Spec lab = lab0::describeVectorAdd();
    lab.number = 0;
    lab.title = "vector add";
    lab.launchFunctions = {"launchVectorAdd"};
    lab.hostFunction = "vectorAdd";

    lab.predicted = casesOf({{1 << 28}});
    lab.isSpeedIndependentOfValues = true;
    lab.profiled = {65536};
    lab.parts = {
        {"blocks", "Whole blocks", casesOf({{32}, {256}, {1024}, {4096}, lab.profiled})},
        {"edges", "Any length",
         casesOf({{1}, {2}, {7}, {31}, {33}, {255}, {257}, {1023}, {1025}, {10007}})},
        {"large", "Over a million", casesOf({{(1 << 20) + 4099}})},
        {"precision", "Float precision", {{{100}, Data::kReal}, {{8192}, Data::kReal}}},
        {"again", "Called again", casesOf({{3000}}, Call::kAgain)},
        {"host", "The host side", casesOf({{1}, {12}, {1024}, {70001}}, Call::kHost)},
        parallelism(),
        coalescing(),
    };
    lab.overflows = {{{(1 << 29) + 5}, Data::kExact, Call::kHost, {1000}},
                     {{INT_MAX}, Data::kExact, Call::kDevice, {1000}}};

    lab.traits = traitsOfVectors();
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=0` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
