// All that the model is given about one launch.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/report/counters.h"
#include "sim/timing/code/code.h"
#include "sim/timing/record/trace.h"

namespace sim::timing {

struct Buffer {
    std::uint64_t firstLine = 0;
    std::uint64_t lines = 0;
    bool isOnHost = false;

    [[nodiscard]] bool holds(std::uint64_t line) const { return line - firstLine < lines; }
};

struct Subject {
    const Gpu& gpu;
    const Program& program;
    const Code& code;
    ptx::Resources resources;
    Extent grid;
    std::uint32_t blockThreads = 0;
    std::uint32_t dynamicSharedBytes = 0;
    std::vector<Buffer> buffers;  // in the order of their addresses
    const LaunchTrace& trace;
    const std::vector<Counters>& counters;  // by site, of the blocks that ran
    // Some of what it read was made up, since sampling skipped the blocks that write it.
    bool readsGuesses = false;
    // The model looks less closely at a kernel that it has seen many times.
    bool isFamiliar = false;

    [[nodiscard]] unsigned blockWarps() const { return (blockThreads + kWarpSize - 1) / kWarpSize; }
};

}  // namespace sim::timing
