// Lab 9, Kogge-Stone in shared memory: each block makes all the steps for a tile of its own.
//
// Then the tiles' totals are scanned in the same way, and added. These are the lab's kernels, with
// scratch memory from a pool in place of cudaMalloc.
#include "runtime/scratch.h"
#include "scan.h"

constexpr int kBlockSize = 256;

__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* totals, int n) {
    __shared__ unsigned slots[kBlockSize];
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    slots[threadIdx.x] = i < n ? in[i] : 0;

    for (unsigned stride = 1; stride < kBlockSize; stride *= 2) {
        // The first barrier waits for the last step's writes, and the second for this one's reads.
        __syncthreads();
        const unsigned earlier = threadIdx.x >= stride ? slots[threadIdx.x - stride] : 0;
        __syncthreads();
        slots[threadIdx.x] += earlier;
    }

    if (i < n) {
        out[i] = slots[threadIdx.x];
    }
    if (threadIdx.x == kBlockSize - 1) {
        totals[blockIdx.x] = slots[threadIdx.x];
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
