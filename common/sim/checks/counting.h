// Counts what a profiler counts, for each source line.
#pragma once

#include <cstdint>

#include "sim/exec/block.h"

namespace sim {

inline void countInstruction(const Step& step, LaneMask active, Counters& counters) {
    const Instruction& instruction = step.instruction;
    ++counters.instructions;
    if (instruction.flops != 0) {
        counters.flops += std::uint64_t{instruction.flops} *
                          (step.lanes == kAllLanes ? kWarpSize : countLanes(step.lanes));
        const bool isDouble = instruction.modifiers.type.bits == 64;
        counters.doubleInstructions += isDouble && instruction.role == Role::kCompute ? 1 : 0;
    }
    if (active != kAllLanes) {
        counters.idleLanes += kWarpSize - countLanes(active);
    }
    if (instruction.role == Role::kBranch && instruction.guard != kNoRow) {
        ++counters.branches;
        if (step.lanes != 0 && step.lanes != active) {
            ++counters.divergentBranches;
            const bool partsFirstLane = step.lanes == 1 || (active & ~step.lanes) == 1;
            counters.firstLaneBranches += active == kAllLanes && partsFirstLane ? 1 : 0;
        }
    }
}

void countRequest(Space space, Access::Kind kind, std::uint32_t size, LaneMask lanes,
                  const Row& addresses, Counters& counters);

// The same for a request of that instruction, if Nsight Compute counts it. Returns whether it does.
bool countRequestOf(const Step& step, Space space, Access::Kind kind, std::uint32_t size,
                    LaneMask lanes, const Row& addresses, Counters& counters);

// Marks a line's traffic as a tensor instruction's, which needs other advice.
inline void noteTiles(Space space, Access::Kind kind, Counters& counters) {
    const bool isLoad = kind == Access::kRead;
    if (space == Space::kGlobal) {
        (isLoad ? counters.globalLoads : counters.globalStores).isOfTiles = true;
    } else {
        (isLoad ? counters.sharedLoads : counters.sharedStores).isOfTiles = true;
    }
}

}  // namespace sim
