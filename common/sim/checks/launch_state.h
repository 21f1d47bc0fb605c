// What the checks of all the blocks of one launch share. Only the block with the turn changes it.
#pragma once

#include <vector>

#include "sim/checks/block_waits.h"
#include "sim/checks/races/releases.h"
#include "sim/checks/races/timeline.h"
#include "sim/checks/shadow.h"

namespace sim {

// Bytes of one allocation that an operation reads or writes.
struct RangeUse {
    const Allocation* allocation = nullptr;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    bool writes = false;
    StreamId stream = 0;
    Serial serial = 0;
    bool isMalloc = false;  // it only brings the bytes into being, which counts as writing
};

struct LaunchState {
    const Timeline& timeline;
    const Operation& operation;
    Shadows& shadows;
    std::vector<RangeUse> overlappingCopies;
    std::uint64_t threads = 0;                // that are sure to run
    std::vector<RangeUse> hostVisibleUses{};  // from the lowest byte to the highest
    Releases releases{Releases::Scope::kDevice};
    LaunchWaits waits{};
};

}  // namespace sim
