// From the replay of a few waves on one SM to the time of the whole launch.
//
// The busiest SM gets its share of the blocks, rounded up. Of 1,000 blocks on 132 SMs that is 8, so
// with 3 resident it runs two full waves and a tail of 2. As many waves as can be afforded are
// replayed, with the tail, and the rest go at the pace of those. The launch then takes at least as
// long as DRAM, the most contended address, and its slowest block.
#pragma once

#include "sim/timing/contention.h"
#include "sim/timing/occupancy.h"
#include "sim/timing/replay.h"

namespace sim::timing {

// What is known of a launch before any replay.
struct Survey {
    const Subject& subject;
    const Population& population;
    Occupancy occupancy;
    HotSpot hotSpot;
    Waiting waiting;
};

// What may differ between two estimates of one launch.
struct Scenario {
    Traffic traffic;
    std::uint64_t mostEvents = 0;  // that one replay may take
    unsigned resident = 0;
    Relief relief{};
    bool spreadsEvenly = false;  // as if the work were cut into enough blocks to fill the GPU
};

struct Duration {
    double cycles = 0;  // without the overhead of launching
    Replay replay;      // the main one
};

Duration estimate(const Survey& survey, const Scenario& scenario);

}  // namespace sim::timing
