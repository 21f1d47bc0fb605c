// Lab 3's buffers, cases and measures.
#include <algorithm>

#include "gold.h"
#include "grader/describe/measures.h"
#include "grader/describe/sums.h"
#include "mistakes.h"

namespace spec {
namespace {

template <int kTile>
bool isWholeTiles(const Sizes& sizes) {
    return std::all_of(sizes.begin(), sizes.end(), [](int size) { return size % kTile == 0; });
}

Spec makeSpec() {
    Spec lab;
    lab.number = 3;
    lab.title = "matrix multiply";
    lab.launchFunctions = {"launchMatrixMultiply"};
    lab.hostFunction = "matrixMultiply";
    lab.sizes = {{"m.height"}, {"m.width"}, {"n.width"}};
    lab.buffers = {{"M", Role::kInput, Scalar::kFloat, matrixOf(0, 1)},
                   {"N", Role::kInput, Scalar::kFloat, matrixOf(1, 2)},
                   {"P", Role::kOutput, Scalar::kFloat, matrixOf(0, 2), /*isMatrix=*/true}};
    lab.gold = [](const Question& q) {
        return lab3::computeGold({q.sizes[0], q.sizes[1], q.inputs[0].floats()},
                                 {q.sizes[1], q.sizes[2], q.inputs[1].floats()});
    };
    describeSums(lab, {sizeNumber(1)});

    lab.predicted = casesOf({{1024, 1024, 1024}, {4096, 4096, 4096}});
    lab.isSpeedIndependentOfValues = true;
    lab.profiled = {128, 128, 128};
    lab.parts = {
        {"tiles", "Whole tiles", casesOf({{16, 16, 16}, {32, 32, 32}, lab.profiled})},
        {"rectangles", "Rectangles",
         withEveryOrder(casesOf({{16, 32, 48}, {48, 16, 32}}), {32, 64, 96})},
        {"edges", "Any shape",
         withEveryOrder(casesOf({{1, 1, 1},
                                 {3, 3, 3},
                                 {2, 3, 4},
                                 {4, 5, 3},
                                 {15, 15, 15},
                                 {17, 17, 17},
                                 {33, 33, 33},
                                 {1, 67, 1},
                                 {67, 1, 2},
                                 {1, 2, 67}}),
                        {29, 37, 53})},
        {"large", "Large, tall or long",
         casesOf({{131, 36, 260},
                  {1031, 5, 3},
                  {3, 5, 1031},
                  {2, 1031, 3},
                  {135, 139, 133},
                  {523, 5, 541}})},
        {"precision",
         "Float precision",
         {{{5, 3, 4}, Data::kReal}, {{64, 64, 64}, Data::kReal}, {{128, 32, 128}, Data::kWide}}},
        {"again", "Called again", casesOf({{20, 24, 28}}, Call::kAgain)},
        {"host", "The host side",
         casesOf({{4, 4, 4}, {16, 16, 16}, {19, 35, 7}, {7, 9, 41}, {141, 9, 135}}, Call::kHost)},
        parallelism(),
        coalescing(),
        bankConflicts(),
        reuseOfLoads(),
    };
    lab.overflows = {{{(1 << 20) + 18, 2048, 1}, Data::kExact, Call::kDevice, {2, 2048, 1}},
                     {{46343, 1, 46343}, Data::kExact, Call::kDevice, {2, 1, 46343}}};

    lab.mistakes = lab3::mistakes();
    lab.traits = {
        sizesWhere("the matrices are square",
                   [](const Sizes& sizes) { return sizes[0] == sizes[1] && sizes[1] == sizes[2]; }),
        sizesWhere("the sizes are multiples of the tile, 16", isWholeTiles<16>),
        sizesWhere("the sizes are multiples of the tile, 32", isWholeTiles<32>),
        sizesWhere("one tile of 16 covers the sum",
                   [](const Sizes& sizes) { return sizes[1] <= 16; }),
    };
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=3` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
