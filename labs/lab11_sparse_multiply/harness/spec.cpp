// Lab 11's buffers, cases and measures.
#include "gold.h"
#include "grader/describe/measures.h"
#include "matrices.h"
#include "mistakes.h"

namespace spec {
namespace {

Case matrix(const Sizes& sizes, const std::string& variant = "") {
    return casesOf(variant, {sizes})[0];
}

Spec makeSpec() {
    Spec lab;
    lab.number = 11;
    lab.title = "sparse multiply";
    lab.launchFunctions = {"launchSparseMultiply"};
    lab.sizes = {{"height"}, {"width"}, {"nonzeros"}};
    const auto rowsAndOne = [](const Sizes& sizes) { return Shape{1, std::size_t(sizes[0]) + 1}; };
    lab.buffers = {{"rowStarts", Role::kInput, Scalar::kInt32, rowsAndOne},
                   {"columns", Role::kInput, Scalar::kInt32, vectorOf(2)},
                   {"values", Role::kInput, Scalar::kFloat, vectorOf(2)},
                   {"x", Role::kInput, Scalar::kFloat, vectorOf(1)},
                   {"y", Role::kOutput, Scalar::kFloat, vectorOf(0)}};
    lab.generate = lab11::generate;
    lab.gold = [](const Question& q) { return lab11::computeGold(lab11::inputsIn(q.inputs)); };
    lab.tolerate = lab11::tolerate;
    // A warp spends a whole round and its shuffles on a row of three nonzeros.
    lab.passes = 8;

    // In a band even the loads from x are coalesced, so the measure sees how the matrix is read.
    lab.profiled = {2048, 2048, 98304};
    const auto nonzeros = [](const Run& run) { return run.sizes[2]; };
    lab.parts = {
        {"square",
         "Square matrices",
         {matrix({8, 8, 24}), matrix({32, 32, 256}), matrix({512, 512, 3584}, "stencil"),
          matrix(lab.profiled, "band")}},
        {"edges", "Any shape",
         casesOf({{1, 1, 1},
                  {1, 50, 33},
                  {7, 3, 14},
                  {9, 200, 100},
                  {33, 517, 1031},
                  {261, 40, 2003},
                  {1031, 1033, 3091}})},
        {"empty", "Empty rows",
         casesOf("gaps", {{3, 5, 2}, {40, 40, 51}, {1031, 517, 1025}, {12007, 300, 4099}})},
        {"long",
         "Rows of thousands",
         {matrix({1, 4001, 3001}, "long"), matrix({5, 9001, 12007}, "long"),
          matrix({517, 20011, 30011}, "long"), matrix({4099, 4099, 50021}, "power-law")}},
        {"large", "Many rows", casesOf({{65539, 70001, 200003}})},
        {"precision", "Float precision",
         casesOf(lab11::kRealVariant, {{300, 200, 900}, {40, 1000, 20011}})},
        {"again", "Called again", casesOf({{300, 4000, 9001}}, Call::kAgain)},
        parallelism(),
        coalescing("Let neighbouring lanes read neighbouring nonzeros, as when a warp shares a "
                   "row."),
        {"atomics",
         "Few atomics",
         {},
         costPer({{"global_atomics", 1}}, nonzeros, "global atomics for each nonzero",
                 "Add up a row's products in registers and with shuffles first.")},
    };
    lab.predicted = {matrix({1 << 17, 1 << 17, 16 << 17}, "power-law"),
                     matrix({1 << 18, 1 << 18, 7 << 18}, "stencil")};

    lab.mistakes = lab11::mistakes();
    lab.traits = {
        sizesWhere("the matrix is square", [](const Sizes& sizes) { return sizes[0] == sizes[1]; }),
        sizesWhere("there is one row", [](const Sizes& sizes) { return sizes[0] == 1; }),
    };
    lab.next =
        "try the next rung of the handout's ladder; `make bench LAB=11` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
