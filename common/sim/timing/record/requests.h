// What one request, which is one load, store or atomic of a warp, asks of L1 and shared memory.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/exec/lanes.h"
#include "sim/timing/record/trace.h"

namespace sim::timing {

struct Wavefronts {
    unsigned count = 0;
    unsigned fewest = 0;  // without bank conflicts
    unsigned ways = 1;    // of the worst conflict
};

// The data of L1 and of shared memory lie in the same 32 banks, which serve one word each in a
// wavefront. So vectors go half or a quarter of a warp at a time, or with `servesPairs` twice as
// many lanes if those share their addresses in pairs, as a shared load may.
Wavefronts wavefrontsOf(std::uint32_t size, LaneMask lanes, const Row& addresses, bool servesPairs);

// The most lanes that have one address, or one bank, and how many different values there are.
unsigned mostOnOneAddress(LaneMask lanes, const Row& addresses);
unsigned mostOnOneBank(LaneMask lanes, const Row& addresses);
unsigned differentValues(LaneMask lanes, const Row& values);

// Appends the lines that the lanes touch, each once.
void appendLines(std::uint32_t size, LaneMask lanes, const Row& addresses, bool isAtomic,
                 std::vector<Line>& lines);

}  // namespace sim::timing
