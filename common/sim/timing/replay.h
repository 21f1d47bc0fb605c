// Runs the traces of some blocks on a model of one SM, to see how well their warps hide each
// other's latency.
//
// Every unit is a queue: the four schedulers and their pipes, L1, the link to L2, and this SM's
// share of L2 and of DRAM. A warp issues in order, and stalls when an operand is not ready or a
// queue is full. The trace is in the order of the PTX, which ptxas would improve on, so an
// instruction's result is timed as if it had been issued as early as ptxas could move it: once its
// operands were ready, but not across a branch, a barrier or a store that may alias. For example,
// in
//
//     x = a[i];  sum += x;  y = a[i + 32];  sum += y;
//
// the warp stalls for x, and then finds y there too, since its load counts as issued with the
// first.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/report/prediction.h"
#include "sim/timing/population.h"
#include "sim/timing/traffic.h"

namespace sim::timing {

// A cost that is left out, to see what it is worth.
struct Relief {
    enum Kind : std::uint8_t {
        kNothing,
        kScatter,  // these three at one site
        kBankConflicts,
        kSharedAtomics,
        kGlobalAtomics,
        kDoubles,
        kSlowFunctions,
        kDivergence,
        kLocalMemory,
        kSpills,
        kBarriers,
        kBlockStarts,
    };

    Kind kind = kNothing;
    std::uint32_t site = 0;
    bool isStore = false;
    double sectorShare = 1;  // of kScatter: the part of its sectors that it would still move

    [[nodiscard]] bool covers(Kind cost, const Op& op) const {
        return kind == cost && op.site == site && (op.kind == Op::kStore) == isStore;
    }
};

struct Plan {
    struct Block {
        const BlockTrace* trace = nullptr;
        std::uint64_t index = 0;
    };

    std::vector<Block> blocks;  // in the order of their starts
    unsigned resident = 1;
    double l1Bytes = 0;
    double busySms = 1;  // L2 and DRAM are shared by so many SMs like this one
    const Traffic* traffic = nullptr;
    // The atomics of this site queue at the most contended address, for so long with every line.
    std::uint32_t hotSite = 0;
    double hotCyclesALine = 0;
    double lookBackCycles = 0;  // that a warp's first poll of another block waits
    std::uint64_t mostEvents = 0;
    Relief relief;
};

// What has passed through the SM. These all grow in step with the work.
struct Tally {
    std::array<double, Prediction::kUnitCount> busyCycles{};
    // Of its link to L2 or its share of L2, which is larger where other SMs are idle.
    double l2Cycles = 0;
    double sharedWavefronts = 0;
    double l1Sectors = 0;
    double l1LoadSectors = 0;
    double l1MissedSectors = 0;
    double l2Sectors = 0;
    // By slot: the sectors that it moves to or from L2, and those that its lanes' bytes would fill.
    std::vector<double> movedSectors;
    std::vector<double> usefulSectors;
};

struct Replay {
    double cycles = 0;
    double work = 0;
    double cyclesPerWork = 0;  // once it is well under way
    double residentWarps = 0;  // on average
    Tally tally;
    std::vector<double> siteCycles;  // summed over the warps
};

Replay replay(const Subject& subject, const Population& population, const Plan& plan);

}  // namespace sim::timing
