// The blocks that a sample must have, since how addresses move from block to block is read from
// them.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "sim/exec/launch.h"

namespace sim::timing {

// A block near the middle of the grid, and then its next neighbour along each axis that has one.
inline std::vector<std::uint64_t> probeBlocks(const Extent& grid) {
    const std::uint64_t row = grid.x;
    const std::uint64_t layer = row * grid.y;
    // The very middle would often be the end of a row, in a grid of tiles that is laid out in a
    // line.
    const auto middle = [](std::uint64_t side) { return (side - 1) * 3 / 7; };
    std::vector blocks{middle(grid.x) + middle(grid.y) * row + middle(grid.z) * layer};
    for (const auto& [side, step] :
         {std::pair(grid.x, std::uint64_t{1}), std::pair(grid.y, row), std::pair(grid.z, layer)}) {
        if (side > 1) {
            blocks.push_back(blocks[0] + step);
        }
    }
    return blocks;
}

}  // namespace sim::timing
