// How many blocks of a launch one SM holds at once, and why no more.
#pragma once

#include "sim/timing/subject.h"

namespace sim::timing {

struct Occupancy {
    unsigned blocks = 0;           // 0 if not even one fits
    const char* limit = "warps";   // or "registers", "shared" or "blocks"
    unsigned sharedBytesEach = 0;  // as allocated
};

Occupancy occupancyOf(const Subject& subject);

}  // namespace sim::timing
