// Runs blocks that wait for each other: on one thread, by turns, and as many at once as are
// resident on the device. A turn lasts until the block ends or only spins.
//
// The turns are chosen so that the waits really happen. Each wave of blocks goes through:
//
//   1. Every block runs up to its first signal, the store to a flag, and pauses before it. Blocks
//      with tickets come at least 48 to a wave, however large they are, as they would on a GPU.
//   2. They go on from the last to the first, so each looks for flags that are not yet set. Two are
//      late, and stay paused. The last few go on again, and look back as far as a late one.
//   3. The late ones go on, and then all in a shuffled order, the last of them first. From here
//      on the last few give one signal a turn, so a flag that goes up before its value is seen so.
//   4. They take turns until all have ended: in the order in which they started, which settles a
//      chain of tickets in one round, and then by index, which settles a chain by blockIdx.
//
// In a scan with look-back over five blocks, none has published anything after step 1. In step 2,
// block 2 is late. Blocks 4, 3 and 1 publish their own sums and spin, block 0 publishes its prefix,
// and then block 4 adds the sum of 3 and spins on 2. In step 3, block 2 publishes, and the others
// walk back to the nearest prefix.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/exec/block.h"
#include "sim/exec/block_order.h"

namespace sim {

// Runs `waiting`, unless it is null, and all the blocks from position `next` on. The batch must
// have the turn. Throws Fault.
void runResidents(const Launch& launch, const BlockOrder& order, Batch& batch,
                  std::unique_ptr<Block> waiting, std::uint64_t next);

}  // namespace sim
