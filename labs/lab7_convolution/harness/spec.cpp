// Lab 7's buffers, cases and measures.
#include "gold.h"
#include "grader/describe/measures.h"
#include "grader/describe/sums.h"
#include "mistakes.h"

namespace spec {
namespace {

Shape filterShape(const Sizes& sizes) {
    const std::size_t side = 2 * sizes[2] + 1;
    return {side, side};
}

// Several tiles each way, with ragged edges. Every other width is a multiple of 4.
std::vector<Case> everyRadius() {
    std::vector<Sizes> all;
    for (int radius = 0; radius <= lab7::kLargestRadius; ++radius) {
        all.push_back({41 - radius, radius % 2 == 0 ? 67 : 44, radius});
    }
    return casesOf(all);
}

// A warp that loads one weight for all its lanes uses 4 bytes of a sector, and is right to. So the
// first sector of each request is left out.
Part coalescingButForBroadcasts() {
    constexpr double kSector = sim::kSectorBytes;
    const auto used = [](const Run& run) {
        return run.activity.total("global_load_bytes") + run.activity.total("global_store_bytes");
    };
    return {"coalescing",
            "Coalescing",
            {},
            costPer({{"global_load_sectors", kSector},
                     {"global_load_requests", -kSector},
                     {"global_store_sectors", kSector},
                     {"global_store_requests", -kSector}},
                    used, "(bytes moved past a first sector / bytes used)",
                    "Let threadIdx.x run along a row of the image, in loads and in stores.")};
}

Part reuse() {
    const auto pixels = [](const Run& run) { return 1.0 * run.sizes[0] * run.sizes[1]; };
    return {"reuse",
            "Reuse of loads",
            {},
            costPer({{"global_load_bytes", 1.0 / sizeof(float)}}, pixels,
                    "floats loaded for each pixel",
                    "Load each tile of the image into shared memory once, with its halo, and take "
                    "the terms from there.")};
}

Spec makeSpec() {
    Spec lab;
    lab.number = 7;
    lab.title = "convolution";
    lab.launchFunctions = {"launchConvolution"};
    lab.sizes = {{"height"}, {"width"}, {"radius", 0, lab7::kLargestRadius}};
    lab.buffers = {{"image", Role::kInput, Scalar::kFloat, matrixOf(0, 1), /*isMatrix=*/true},
                   {"filter", Role::kInput, Scalar::kFloat, filterShape, /*isMatrix=*/true},
                   {"out", Role::kOutput, Scalar::kFloat, matrixOf(0, 1), /*isMatrix=*/true}};
    lab.gold = [](const Question& q) {
        return lab7::computeGold(q.inputs[0].floats(), q.inputs[1].floats(), q.sizes[0], q.sizes[1],
                                 q.sizes[2]);
    };
    // Every weight is drawn by itself, so no filter is symmetric.
    describeSums(lab, {[](const Sizes& sizes) { return filterShape(sizes).length(); }});

    lab.profiled = {128, 256, 3};
    lab.parts = {
        {"tiles", "Whole tiles", casesOf({{16, 32, 1}, {32, 32, 2}, {64, 64, 1}, lab.profiled})},
        {"radii", "Every radius", everyRadius()},
        {"edges", "Any shape",
         casesOf({{1, 1, 0}, {3, 4, 1}, {5, 3, 1}, {15, 31, 2}, {17, 33, 1}, {70, 19, 3}})},
        {"small", "Smaller than the filter",
         casesOf({{1, 1, 7}, {2, 2, 1}, {3, 5, 4}, {1, 67, 3}, {67, 1, 5}, {6, 40, 7}})},
        {"large", "Large, tall or wide",
         casesOf({{3001, 3, 2}, {3, 3001, 2}, {131, 263, 1}, {197, 388, 1}})},
        {"precision",
         "Float precision",
         {{{4, 5, 1}, Data::kReal}, {{20, 36, 5}, Data::kReal}, {{32, 64, 2}, Data::kWide}}},
        {"again", "Called again", casesOf({{21, 45, 2}}, Call::kAgain)},
        parallelism(),
        coalescingButForBroadcasts(),
        bankConflicts(),
        reuse(),
    };
    lab.overflows = {{{(1 << 23) + 5, 1, 0}, Data::kExact, Call::kDevice, {5, 1, 0}},
                     {{46343, 46343, 0}, Data::kExact, Call::kDevice, {2, 46343, 0}}};

    lab.predicted = casesOf({{8192, 8192, 3}, {8192, 8192, 1}, {256, 256, 3}});
    lab.isSpeedIndependentOfValues = true;

    lab.mistakes = lab7::mistakes();
    lab.traits = {
        sizesWhere("the radius is 0", [](const Sizes& sizes) { return sizes[2] == 0; }),
        sizesWhere("the radius is at most 1", [](const Sizes& sizes) { return sizes[2] <= 1; }),
        sizesWhere("the image is square", [](const Sizes& sizes) { return sizes[0] == sizes[1]; }),
        sizesWhere("the sizes are multiples of the tile, 16 by 32",
                   [](const Sizes& sizes) { return sizes[0] % 16 == 0 && sizes[1] % 32 == 0; }),
        sizesWhere("one tile of 16 by 32 covers the image",
                   [](const Sizes& sizes) { return sizes[0] <= 16 && sizes[1] <= 32; }),
    };
    lab.next = "try the next rung of the handout's ladder; `make bench LAB=7` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
