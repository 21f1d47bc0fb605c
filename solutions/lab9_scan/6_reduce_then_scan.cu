// Lab 9, reduce and then scan: the first kernel finds only the tiles' totals, and writes no sums.
//
// The second knows its tile's offset from the start, and writes each sum once. So an element is
// read twice and written once, where it was read twice and written twice.
#include "runtime/scratch.h"
#include "warp_rows.cuh"

using Rows = WarpRows<4>;
constexpr int kBlockSize = 256;
constexpr int kWarpCount = kBlockSize / kWarpSize;
constexpr int kTileSize = kWarpCount * Rows::kSize;

// Where this warp's rows start.
__device__ unsigned firstOfWarp() {
    return blockIdx.x * kTileSize + threadIdx.x / kWarpSize * Rows::kSize;
}

// The sum of the earlier warps' totals.
__device__ unsigned sumOfEarlierWarps(unsigned warpTotal) {
    __shared__ unsigned warpTotals[kWarpCount];
    const int lane = threadIdx.x % kWarpSize;
    const int warp = threadIdx.x / kWarpSize;
    if (lane == 0) {
        warpTotals[warp] = warpTotal;
    }

    // Every warp reads what the others wrote.
    __syncthreads();
    return warpSum(lane < warp ? warpTotals[lane] : 0);
}

__global__ void sumTilesKernel(const unsigned* in, unsigned* totals, int n) {
    Rows rows;
    rows.load(in, firstOfWarp(), n);
    const unsigned warpTotal = rows.sum();
    const unsigned earlierWarps = sumOfEarlierWarps(warpTotal);
    if (threadIdx.x == kBlockSize - 1) {
        totals[blockIdx.x] = earlierWarps + warpTotal;
    }
}

__global__ void scanTilesKernel(const unsigned* in, unsigned* out, const unsigned* scannedTotals,
                                int n) {
    Rows rows;
    rows.load(in, firstOfWarp(), n);
    const unsigned earlierTiles = blockIdx.x > 0 ? scannedTotals[blockIdx.x - 1] : 0;
    const unsigned earlierWarps = sumOfEarlierWarps(rows.sum());
    rows.scan();
    rows.add(earlierTiles + earlierWarps);
    rows.store(out, firstOfWarp(), n);
}

void launchScan(const unsigned* in, unsigned* out, int n) {
    const int tileCount = (n - 1) / kTileSize + 1;
    unsigned* totals = allocateScratch<unsigned>(tileCount);
    if (tileCount > 1) {
        sumTilesKernel<<<tileCount, kBlockSize>>>(in, totals, n);
        launchScan(totals, totals, tileCount);
    }
    scanTilesKernel<<<tileCount, kBlockSize>>>(in, out, totals, n);
    CUDA_CHECK(cudaGetLastError());
    freeScratch(totals);
}
