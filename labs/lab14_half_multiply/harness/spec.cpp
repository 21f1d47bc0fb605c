// Lab 14's buffers, cases and measures.
#include <algorithm>
#include <cmath>

#include "gold.h"
#include "grader/describe/measures.h"
#include "grader/describe/sums.h"
#include "mistakes.h"

namespace spec {
namespace {

// Gives each row of A and each column of B a sign and a power of two of its own, from 2^-12 to
// 2^12. All the terms of a sum are scaled alike, so it stays exact in floats. In halves, the
// largest would overflow and the smallest vanish.
Arrays spreadOut(const Sizes& sizes, const Arrays& inputs) {
    const auto scale = [](std::size_t line) {
        return std::ldexp(line % 2 == 0 ? 1 : -1, 12 - 6 * static_cast<int>(line % 5));
    };
    lab14::Factors factors = lab14::factorsOf(sizes, inputs);
    for (std::size_t i = 0; i < factors.a.size(); ++i) {
        factors.a[i] *= scale(i / factors.depth);
    }
    for (std::size_t i = 0; i < factors.b.size(); ++i) {
        factors.b[i] *= scale(i % factors.width);
    }
    return {arrayOf(Scalar::kHalf, factors.a), arrayOf(Scalar::kHalf, factors.b)};
}

// The share of the product's FLOPs that the tensor cores do. Arithmetic beside them, such as a
// Kahan summation of their results, costs nothing, unless there is so much that it could be what
// computes the product.
//
// Outside the tensor cores, the most that a warp's instruction does is a multiply-add of two halves
// in each lane. So a line that averages more is one of tensor instructions.
Measurement measureTensorShare(const Run& run) {
    constexpr double kMostPlainFlops = 2 * 2 * 32;
    constexpr double kMostBeside = 0.75;
    double onTensorCores = 0;
    for (const LineCounters& line : run.activity.lines) {
        const double flops = line.count("flops");
        onTensorCores += flops > kMostPlainFlops * line.count("instructions") ? flops : 0;
    }
    const double ofProduct = 2.0 * run.sizes[0] * run.sizes[1] * run.sizes[2];
    const double plain = run.activity.total("flops") - onTensorCores;
    const double counted = std::min(onTensorCores, ofProduct);
    const double whole =
        plain < kMostBeside * ofProduct ? ofProduct : std::max(ofProduct, counted + plain);
    return {std::floor(100 * counted / whole),
            counted < ofProduct
                ? "Let each warp multiply tiles of 16 x 16 with wmma::mma_sync."
                : "The tensor cores are in use, but the ordinary units do nearly enough arithmetic "
                  "for the whole product as well. Leave the multiplies to the tensor cores."};
}

// The usual part, whose advice to pad a row by one element would misalign a fragment.
Part paddedTiles() {
    Part part = bankConflicts();
    part.measure.take = [usual = part.measure.take](const Run& run) {
        return Measurement{usual(run).value,
                           "Pad each row of a shared tile by 8 elements, or swizzle it."};
    };
    return part;
}

Part reuseOfHalves() {
    const auto outputs = [](const Run& run) { return run.sizes[0] * run.sizes[2]; };
    return {"reuse",
            "Reuse of loads",
            {},
            costPer({{"global_load_bytes", 0.5}}, outputs, "halves loaded for each output",
                    "Load a tile into shared memory once, and let several warps use it.")};
}

template <int kTile>
bool isWholeTiles(const Sizes& sizes) {
    return std::all_of(sizes.begin(), sizes.end(), [](int size) { return size % kTile == 0; });
}

Spec makeSpec() {
    Spec lab;
    lab.number = 14;
    lab.title = "half multiply";
    lab.launchFunctions = {"launchHalfMultiply"};
    lab.sizes = {{"height"}, {"depth"}, {"width"}};
    lab.buffers = {{"a", Role::kInput, Scalar::kHalf, matrixOf(0, 1)},
                   {"b", Role::kInput, Scalar::kHalf, matrixOf(1, 2)},
                   {"c", Role::kOutput, Scalar::kFloat, matrixOf(0, 2), /*isMatrix=*/true}};
    lab.gold = [](const Question& question) {
        return lab14::computeGold(lab14::factorsOf(question.sizes, question.inputs));
    };
    describeSums(lab, {sizeNumber(1), lab14::kUnitOfATerm});
    lab.generate = [plain = lab.generate](const Question& question, Random& random) {
        const Arrays inputs = plain(question, random);
        return question.of.variant == "range" ? spreadOut(question.sizes, inputs) : inputs;
    };
    lab.tolerate = [](const Question& question, Key& key) {
        if (question.of.data == Data::kReal) {
            key.allowedErrors =
                lab14::computeAllowedErrors(lab14::factorsOf(question.sizes, question.inputs));
        }
    };

    lab.predicted = casesOf({{4096, 4096, 4096}, {1024, 1024, 1024}});
    lab.isSpeedIndependentOfValues = true;
    lab.profiled = {128, 128, 128};
    lab.parts = {
        {"tiles", "Whole tiles", casesOf({{16, 16, 16}, {64, 64, 64}, lab.profiled})},
        {"rectangles", "Rectangles",
         casesOf({{16, 32, 48}, {48, 16, 32}, {64, 192, 128}, {128, 64, 192}})},
        {"edges", "Any shape",
         casesOf({{1, 1, 1},
                  {2, 3, 4},
                  {17, 17, 17},
                  {1, 67, 1},
                  {67, 1, 2},
                  {1, 2, 67},
                  {24, 40, 56},
                  {29, 53, 37},
                  {53, 37, 29},
                  {70, 72, 66}})},
        // The last takes more steps than a pipeline has stages.
        {"large", "Large, tall or long",
         casesOf({{523, 5, 3}, {3, 5, 523}, {131, 35, 261}, {2, 1031, 3}})},
        {"precision",
         "Float sums",
         {{{5, 3, 4}, Data::kReal},
          {{64, 64, 64}, Data::kReal},
          casesOf("range", {{20, 40, 24}})[0]}},
        {"again", "Called again", casesOf({{20, 24, 28}}, Call::kAgain)},
        {"tensor",
         "Tensor cores",
         {},
         {"percent of the product's FLOPs", measureTensorShare, true}},
        parallelism(),
        coalescing(),
        paddedTiles(),
        reuseOfHalves(),
    };
    lab.overflows = {{{(1 << 20) + 18, 2048, 1}, Data::kExact, Call::kDevice, {2, 2048, 1}},
                     {{46343, 1, 46343}, Data::kExact, Call::kDevice, {2, 1, 46343}}};

    lab.mistakes = lab14::mistakes();
    lab.traits = {
        sizesWhere("the matrices are square",
                   [](const Sizes& sizes) { return sizes[0] == sizes[1] && sizes[1] == sizes[2]; }),
        sizesWhere("the sizes are multiples of 16", isWholeTiles<16>),
        sizesWhere("the sizes are multiples of 64", isWholeTiles<64>),
        sizesWhere("the rows of a and b are multiples of 16 bytes",
                   [](const Sizes& sizes) { return sizes[1] % 8 == 0 && sizes[2] % 8 == 0; }),
        sizesWhere("the depth is at most 64", [](const Sizes& sizes) { return sizes[1] <= 64; }),
    };
    lab.next =
        "try the next rung of the handout's ladder; `make bench LAB=14` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
