// Lab 9, warp scans: each warp scans its 32 values with shuffles, from register to register.
//
// A block is then a small copy of the whole algorithm: scan the warps, and add to each the totals
// of those before it. Only those totals go through shared memory, with one barrier.
#include "runtime/scratch.h"
#include "scan.h"

constexpr int kBlockSize = 256;
constexpr int kWarpSize = 32;
constexpr int kWarpCount = kBlockSize / kWarpSize;
constexpr unsigned kAllLanes = 0xffffffff;

// Each lane gets the sum of its own value and those of the lanes before it.
__device__ unsigned warpScan(unsigned value) {
    for (unsigned stride = 1; stride < kWarpSize; stride *= 2) {
        const unsigned earlier = __shfl_up_sync(kAllLanes, value, stride);
        if (threadIdx.x % kWarpSize >= stride) {
            value += earlier;
        }
    }
    return value;
}

// The sum of the earlier warps' totals. Each warp gives its own total in its last lane.
__device__ unsigned sumOfEarlierWarps(unsigned warpTotal) {
    __shared__ unsigned warpTotals[kWarpCount];
    const int lane = threadIdx.x % kWarpSize;
    const int warp = threadIdx.x / kWarpSize;
    if (lane == kWarpSize - 1) {
        warpTotals[warp] = warpTotal;
    }

    // Every warp reads what the others wrote, and adds it up for itself, to save a second barrier.
    __syncthreads();
    return __shfl_sync(kAllLanes, warpScan(lane < warp ? warpTotals[lane] : 0), kWarpSize - 1);
}

__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* totals, int n) {
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    const unsigned inWarp = warpScan(i < n ? in[i] : 0);
    const unsigned sum = inWarp + sumOfEarlierWarps(inWarp);
    if (i < n) {
        out[i] = sum;
    }
    if (threadIdx.x == kBlockSize - 1) {
        totals[blockIdx.x] = sum;
    }
}

__global__ void addOffsetsKernel(unsigned* out, const unsigned* scannedTotals, int n) {
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    if (blockIdx.x > 0 && i < n) {
        out[i] += scannedTotals[blockIdx.x - 1];
    }
}

void launchScan(const unsigned* in, unsigned* out, int n) {
    const int tileCount = (n - 1) / kBlockSize + 1;
    unsigned* totals = allocateScratch<unsigned>(tileCount);
    scanTilesKernel<<<tileCount, kBlockSize>>>(in, out, totals, n);
    if (tileCount > 1) {
        launchScan(totals, totals, tileCount);
        addOffsetsKernel<<<tileCount, kBlockSize>>>(out, totals, n);
    }
    CUDA_CHECK(cudaGetLastError());
    freeScratch(totals);
}
