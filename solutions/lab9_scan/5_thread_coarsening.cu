// Lab 9, thread coarsening: a thread takes 16 elements, as four vectorised loads.
//
// Most additions are now made within a thread, as in a plain loop, and a tile has 4,096 elements.
// warp_rows.cuh has the loads, the stores and the scan of a warp's part.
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

__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* totals, int n) {
    Rows rows;
    rows.load(in, firstOfWarp(), n);
    const unsigned warpTotal = rows.sum();
    const unsigned earlierWarps = sumOfEarlierWarps(warpTotal);
    rows.scan();
    rows.add(earlierWarps);
    rows.store(out, firstOfWarp(), n);
    if (threadIdx.x == kBlockSize - 1) {
        totals[blockIdx.x] = earlierWarps + warpTotal;
    }
}

__global__ void addOffsetsKernel(unsigned* out, const unsigned* scannedTotals, int n) {
    if (blockIdx.x > 0) {
        Rows rows;
        rows.load(out, firstOfWarp(), n);
        rows.add(scannedTotals[blockIdx.x - 1]);
        rows.store(out, firstOfWarp(), n);
    }
}

void launchScan(const unsigned* in, unsigned* out, int n) {
    const int tileCount = (n - 1) / kTileSize + 1;
    unsigned* totals = allocateScratch<unsigned>(tileCount);
    scanTilesKernel<<<tileCount, kBlockSize>>>(in, out, totals, n);
    if (tileCount > 1) {
        launchScan(totals, totals, tileCount);
        addOffsetsKernel<<<tileCount, kBlockSize>>>(out, totals, n);
    }
    CUDA_CHECK(cudaGetLastError());
    freeScratch(totals);
}
