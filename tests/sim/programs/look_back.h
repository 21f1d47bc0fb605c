// Scans with decoupled look-back, in several styles, each of which can be given one mistake. Every
// tile's own sum is its number plus 1, and each scan gives the sum of the tiles before it.
#pragma once

#include "case.h"

enum Status : unsigned { kNothing, kOwnSum, kPrefix };

enum class Slip {
    kNone,
    kNeverWaits,           // takes an unready predecessor for 0
    kWaitsOnlyAtFirst,     // waits for the nearest predecessor or window, and for no other
    kWaitsForAnyLane,      // goes on once one flag of the window is set
    kStopsEarly,           // looks at only one predecessor or window
    kKeepsOnlyLastSum,     // = in place of +=
    kAddsBeyondThePrefix,  // does not stop at a prefix
};

struct Tiles {
    unsigned* ticket;
    volatile unsigned* words;  // the status in the low two bits, and the sum in the others
    unsigned* before;
};

__device__ inline int drawTicket(unsigned* ticket) {
    __shared__ int tile;
    if (threadIdx.x == 0) {
        tile = atomicAdd(ticket, 1);
    }
    __syncthreads();
    return tile;
}

__device__ inline void publish(const Tiles& tiles, int tile, unsigned sum, Status status) {
    if (threadIdx.x == 0) {
        tiles.words[tile] = sum << 2 | status;
    }
}

__device__ inline void finish(const Tiles& tiles, int tile, unsigned before) {
    publish(tiles, tile, before + tile + 1, kPrefix);
    if (threadIdx.x == 0) {
        tiles.before[tile] = before;
    }
}

// Whether every tile got the right sum.
template <typename Kernel>
bool scansRight(Kernel kernel, int count, int threads) {
    Buffer<unsigned> ticket(1, zeros), words(3 * count, zeros), before(count);
    kernel<<<count, threads>>>(Tiles{ticket, words, before});
    const std::vector<unsigned> sums = before.read();
    for (int tile = 0; tile < count; ++tile) {
        if (sums[tile] != static_cast<unsigned>(sumBelow(tile + 1))) {
            return false;
        }
    }
    return true;
}
