// Lab 10's buffers, cases and measures.
#include <algorithm>

#include "gold.h"
#include "grader/describe/measures.h"
#include "mistakes.h"

namespace spec {
namespace {

// Key i of a variant, given the keys before it.
unsigned nextKey(const std::string& variant, const std::vector<unsigned>& earlier, Random& random) {
    const unsigned bits = random();
    if (variant == "equal" && !earlier.empty()) {
        return earlier[0];
    }
    // Two random keys seldom differ in just one low bit, so a pass could be missing unseen.
    if (variant == "close" && !earlier.empty()) {
        return earlier[bits % earlier.size()] ^ 1U << random() % 32;
    }
    // The largest is what a ragged tile is often padded with.
    if (variant == "extremes") {
        constexpr unsigned kExtremes[] = {0, 1, 0xff, 0x7fffffff, 0x80000000, 0xfffffffe, UINT_MAX};
        return kExtremes[bits % std::size(kExtremes)];
    }
    // All the keys then have one digit in common, whose count does not fit in 16 bits.
    return variant == "skewed" ? bits & ~0xff00U : bits;
}

Arrays generate(const Question& question, Random& random) {
    const std::string& variant = question.of.variant;
    std::vector<unsigned> keys;
    keys.reserve(question.sizes[0]);
    for (int i = 0; i < question.sizes[0]; ++i) {
        keys.push_back(nextKey(variant, keys, random));
    }
    if (variant == "sorted") {
        std::sort(keys.begin(), keys.end());
    } else if (variant == "reversed") {
        std::sort(keys.rbegin(), keys.rend());
    }
    return {keys};
}

Case keysOfKind(const std::string& variant, int n) {
    return casesOf(variant, {{n}})[0];
}

constexpr int kOver1024Tiles = 262403;

// Whether a kernel of one block has so far had a thread for each tile, and would not have with more
// keys. Nothing has then shown that it can scan more counts than it has threads.
bool hasUntriedScan(const Run& run) {
    const std::vector<KernelSummary>& kernels = run.activity.kernels;
    std::size_t tiles = 0;
    for (const KernelSummary& kernel : kernels) {
        tiles = std::max(tiles, kernel.gridSize);
    }
    const std::size_t laterTiles = tiles * kOver1024Tiles / run.sizes[0];
    return std::any_of(kernels.begin(), kernels.end(), [&](const KernelSummary& kernel) {
        return kernel.gridSize == 1 && tiles <= kernel.blockSize && kernel.blockSize < laterTiles;
    });
}

// In the first, the counts of tiles of 256 fill more than a block of 256 and one more warp. The
// second has more of them than any block has threads, but takes longer than all the other cases.
std::vector<Case> manyKeys() {
    std::vector<Case> cases = casesOf("skewed", {{73987}, {kOver1024Tiles}});
    cases.back().isNeededAfter = hasUntriedScan;
    return cases;
}

Part fewAtomicsForEachKey() {
    Part part = fewAtomics();
    part.measure = costPer(
        {{"global_atomics", 1}}, [](const Run& run) { return run.sizes[0]; },
        "global atomics for each key",
        "Count within the block first, and let each block store its counts in a place of its own.");
    return part;
}

Spec makeSpec() {
    Spec lab;
    lab.number = 10;
    lab.title = "radix sort";
    lab.launchFunctions = {"launchRadixSort"};
    lab.sizes = {{"n"}};
    lab.buffers = {{"in", Role::kInput, Scalar::kUint32, vectorOf(0)},
                   {"out", Role::kOutput, Scalar::kUint32, vectorOf(0)}};
    lab.generate = generate;
    lab.gold = [](const Question& question) {
        return joined(lab10::computeGold(question.inputs[0].as<unsigned>()));
    };
    lab.passes = 32;
    lab.serialPasses = 32;

    lab.profiled = {16384};
    // In a split by one bit, places depend on every block, so only the first can be predicted.
    lab.predicted = casesOf({{1 << 16}, {1 << 20}});
    lab.parts = {
        {"tile", "One tile", casesOf({{1}, {2}, {7}, {32}, {33}, {100}, {256}})},
        {"tiles", "Several tiles", casesOf({{257}, {1024}, {1025}, {4099}, lab.profiled})},
        {"keys",
         "Any keys",
         {keysOfKind("close", 2003), keysOfKind("extremes", 2001), keysOfKind("equal", 1500),
          keysOfKind("sorted", 1100), keysOfKind("reversed", 1100)}},
        {"large", "Over 65,536 keys", manyKeys()},
        {"again", "Called again", casesOf({{3001}}, Call::kAgain)},
        parallelism(),
        coalescing("Let neighbouring threads of a warp read neighbouring keys."),
        fewAtomicsForEachKey(),
    };

    lab.mistakes = lab10::mistakes();
    // A wrong count gives two keys one place. That is reported as a race, which says little.
    lab.traits = {
        {[](const Sizes& n) { return n[0] <= 32; },
         "It is right only for up to 32 keys, which is one warp. Check how the counts of the "
         "earlier "
         "warps are added."},
        {[](const Sizes& n) { return n[0] <= 256; },
         "It is right only for up to 256 keys, which is one tile. Check the tiles' counts: that "
         "they "
         "are of the keys which this pass reads, that they are scanned, and which one a tile "
         "takes."},
    };
    for (const Trait& trait : traitsOfVectors("tile")) {
        lab.traits.push_back(trait);
    }
    lab.next =
        "try the next rung of the handout's ladder; `make bench LAB=10` shows where you are.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
