// The lines that a block may need DRAM for: all that it touches, but for what it has touched
// lately.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/timing/population.h"

namespace sim::timing {

struct Touch {
    std::uint64_t line = 0;
    std::uint32_t words = 0;
    std::uint32_t slot : 28;
    Op::Kind kind : 4;
};

// Of each recorded block, in the order of time.
using Footprints = std::unordered_map<const BlockTrace*, std::vector<Touch>>;

// Also sets Line::isFresh in those blocks.
Footprints footprintsOf(const Subject& subject, const Population& population);

}  // namespace sim::timing
