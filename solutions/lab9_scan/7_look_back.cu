// Lab 9, decoupled look-back: one kernel, which reads each element once and writes it once.
//
// A block publishes its tile's total, called its aggregate, as soon as it has it. It then adds up
// what the earlier tiles have published, going back until it meets a prefix, and publishes a prefix
// of its own. If tiles 0 to 2 show "prefix 14", "aggregate 9" and "aggregate 5", then tile 3 gets
// its offset of 28 without waiting for tiles 1 and 2 to find theirs.
#include "runtime/scratch.h"
#include "warp_rows.cuh"

using Rows = WarpRows<8>;
constexpr int kBlockSize = 256;
constexpr int kWarpCount = kBlockSize / kWarpSize;
constexpr int kTileSize = kWarpCount * Rows::kSize;

// What a tile has published: a flag in the upper half, and a sum in the lower. As one word is
// written and read whole, whoever sees the flag has the sum, and no fence is needed.
using Status = unsigned long long;
constexpr Status kNothing = 0;
constexpr Status kAggregate = 1ULL << 32;  // the sum of this tile alone
constexpr Status kPrefix = 2ULL << 32;     // the sum of this tile and all before it

// One whole warp calls this, and gets the sum of all the earlier tiles. It looks at 32 of them at a
// time, the nearest in lane 0. Without volatile, a thread could wait for ever on a stale copy.
__device__ unsigned lookBack(volatile Status* statuses, int tile, unsigned tileTotal) {
    const int lane = threadIdx.x % kWarpSize;
    if (lane == 0) {
        statuses[tile] = kAggregate | tileTotal;
    }

    unsigned earlierTiles = 0;
    unsigned lanesWithPrefix = 0;
    for (int other = tile - 1 - lane; lanesWithPrefix == 0; other -= kWarpSize) {
        // Before the first tile there is a prefix of 0.
        Status status = kPrefix;
        do {
            if (other >= 0) {
                status = statuses[other];
            }
        } while (__any_sync(kAllLanes, status == kNothing));

        // The nearest prefix already takes in every tile that is further back.
        lanesWithPrefix = __ballot_sync(kAllLanes, status >= kPrefix);
        const bool isTakenIn = (lanesWithPrefix & ((1U << lane) - 1)) != 0;
        earlierTiles += warpSum(isTakenIn ? 0 : (unsigned)status);
    }

    if (lane == 0) {
        statuses[tile] = kPrefix | (earlierTiles + tileTotal);
    }
    return earlierTiles;
}

// A block may wait only for blocks that have started, and blocks start in no promised order. So it
// draws its tile's number as a ticket: whoever has a lower one is already running.
__device__ int drawTile(Status* ticketCount) {
    __shared__ int tile;
    if (threadIdx.x == 0) {
        tile = gridDim.x == 1 ? 0 : (int)atomicAdd(ticketCount, 1);
    }
    __syncthreads();
    return tile;
}

// statuses has a word for each tile, and then the count of tickets. A lone block uses neither.
__global__ void __launch_bounds__(kBlockSize, 4)
    scanKernel(const unsigned* in, unsigned* out, int n, Status* statuses) {
    __shared__ unsigned warpTotals[kWarpCount];
    __shared__ unsigned warpOffsets[kWarpCount];
    const int lane = threadIdx.x % kWarpSize;
    const int warp = threadIdx.x / kWarpSize;
    const int tile = drawTile(statuses + gridDim.x);
    const unsigned first = tile * kTileSize + warp * Rows::kSize;

    Rows rows;
    rows.load(in, first, n);
    const unsigned warpTotal = rows.sum();
    if (lane == 0) {
        warpTotals[warp] = warpTotal;
    }

    // Later tiles wait for this one's total, so the first warp publishes it before it scans.
    __syncthreads();
    if (warp == 0) {
        const unsigned own = lane < kWarpCount ? warpTotals[lane] : 0;
        const unsigned earlierTiles = gridDim.x == 1 ? 0 : lookBack(statuses, tile, warpSum(own));
        const unsigned offset = earlierTiles + warpScan(own) - own;
        if (lane < kWarpCount) {
            warpOffsets[lane] = offset;
        }
    }
    rows.scan();

    // The other warps wait here for the look-back.
    __syncthreads();
    rows.add(warpOffsets[warp]);
    rows.store(out, first, n);
}

void launchScan(const unsigned* in, unsigned* out, int n) {
    const int tileCount = (n - 1) / kTileSize + 1;
    Status* statuses = allocateScratch<Status>(tileCount + 1);
    if (tileCount > 1) {
        // What an earlier call left there would pass for published sums.
        CUDA_CHECK(cudaMemsetAsync(statuses, 0, (tileCount + 1) * sizeof(Status)));
    }
    scanKernel<<<tileCount, kBlockSize>>>(in, out, n, statuses);
    CUDA_CHECK(cudaGetLastError());
    freeScratch(statuses);
}
