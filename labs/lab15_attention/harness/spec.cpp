// Lab 15's buffers, cases and measures.
#include "grader/describe/measures.h"
#include "inputs.h"
#include "mistakes.h"

namespace spec {
namespace {

// The heads lie one below another.
Buffer matrices(const char* name, Role role) {
    const auto shape = [](const Sizes& sizes) {
        return Shape{std::size_t(sizes[0]) * sizes[1], lab15::kColumns};
    };
    return {name, role, Scalar::kFloat, shape, /*isMatrix=*/true};
}

// At the profiled length there are 4 unmasked scores for each output, so no kernel that stores them
// can stay under 5.
Part fewStores() {
    const auto outputs = [](const Run& run) { return run.lab.outputValues(run.sizes); };
    return {"stores",
            "Scores stay on the chip",
            {},
            costPer({{"global_store_bytes", 1.0 / sizeof(float)}, {"global_atomics", 1}}, outputs,
                    "floats stored for each output",
                    "Keep the scores and the running sums in registers or shared memory, with an "
                    "online softmax, and store each output once.")};
}

// A score needs a key and a value, which are 128 floats, and one load brings a warp at most that
// many. So where each thread fetches its own from global memory, the figure is at least 1, even if
// the lanes all ask for the same floats and few bytes move.
Part fewLoads() {
    const auto scores = [](const Run& run) {
        return 0.5 * run.sizes[0] * run.sizes[1] * (run.sizes[1] + 1);
    };
    return {"loads",
            "Few global loads",
            {},
            costPer({{"global_load_requests", 1}}, scores, "loads by a warp for each score",
                    "Let a block copy each tile of keys and values to shared memory once, and take "
                    "16 or more queries through it there.")};
}

std::vector<Case> hardScores() {
    std::vector<Case> cases = casesOf("far", {{2, 1}, {1, 6}, {1, 101}});
    for (const char* variant : {"rising", "falling"}) {
        cases.push_back(casesOf(variant, {{1, 139}})[0]);
    }
    cases.push_back(casesOf("farther", {{1, 9}})[0]);
    cases.push_back(casesOf("scaled", {{2, 37}})[0]);
    return cases;
}

Spec makeSpec() {
    Spec lab;
    lab.number = 15;
    lab.title = "attention";
    lab.launchFunctions = {"launchAttention"};
    lab.sizes = {{"heads"}, {"length", 1, 1 << 20}};
    lab.buffers = {matrices("q", Role::kInput), matrices("k", Role::kInput),
                   matrices("v", Role::kInput), matrices("out", Role::kOutput)};
    lab.generate = lab15::generate;
    lab.gold = [](const Question& question) {
        return lab15::computeGold(lab15::inputsIn(question.inputs, question.sizes));
    };
    lab.tolerate = [](const Question& question, Key& key) {
        key.allowedErrors =
            lab15::computeAllowedErrors(lab15::inputsIn(question.inputs, question.sizes),
                                        lab15::hasExactScores(question.of.variant));
    };
    // A query sees (length + 1) / 2 keys on average. For each output, a key brings one term of its
    // score and one of the weighted sum.
    lab.terms = [](const Sizes& sizes) { return std::size_t(sizes[1]) + 1; };

    lab.profiled = {1, 512};
    lab.predicted = casesOf({{12, 1024}, {1, 4096}});
    lab.isSpeedIndependentOfValues = true;
    lab.parts = {
        {"tile", "One tile", casesOf({{1, 1}, {1, 2}, {1, 7}, {1, 16}, {1, 33}, {1, 64}})},
        {"tiles", "Several tiles",
         casesOf({{1, 65}, {1, 66}, {1, 128}, {1, 191}, {1, 263}, lab.profiled})},
        {"heads", "Several heads", casesOf({{3, 1}, {2, 64}, {5, 19}, {3, 131}, {67, 3}})},
        {"scores", "Any scores", hardScores()},
        {"again", "Called again", casesOf({{2, 70}}, Call::kAgain)},
        parallelism(),
        coalescing("Copy each tile to shared memory, with neighbouring threads on neighbouring "
                   "floats. A row for each thread, or one float for a whole warp, wastes most of "
                   "every sector."),
        bankConflicts(),
        reuseOfLoads(),
        fewLoads(),
        fewStores(),
    };

    lab.mistakes = lab15::mistakes();
    lab.traits = {
        sizesWhere("the length is 1", [](const Sizes& sizes) { return sizes[1] == 1; }),
        sizesWhere("the length is a multiple of 64",
                   [](const Sizes& sizes) { return sizes[1] % 64 == 0; }),
        sizesWhere("the length fits in one tile of 64",
                   [](const Sizes& sizes) { return sizes[1] <= 64; }),
        sizesWhere("there is one head", [](const Sizes& sizes) { return sizes[0] == 1; }),
    };
    lab.next =
        "try the next rung of the handout's ladder; `make bench LAB=15` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
