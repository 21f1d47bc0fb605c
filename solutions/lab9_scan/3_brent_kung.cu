// Lab 9, Brent-Kung: a tree of sums goes up, and a second one hands them back down.
//
// A tile of n takes under 2n additions, where Kogge-Stone takes nearly n log2(n). On the way up,
// slots 1, 3, 5 and 7 of eight add their neighbours, then 3 and 7 add 1 and 5, and then 7 adds 3.
// On the way down, 5 adds 3, and then 2, 4 and 6 add their neighbours.
#include "runtime/scratch.h"
#include "scan.h"

constexpr int kBlockSize = 256;
constexpr int kTileSize = 2 * kBlockSize;  // No step has work for more than half of the slots.
constexpr int kBankCount = 32;

// A step's slots lie a power of two apart, and would meet in a few banks. An unused word after
// every 32 spreads them over all the banks.
__device__ int padded(int slot) {
    return slot + slot / kBankCount;
}

__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* totals, int n) {
    __shared__ unsigned slots[kTileSize + kTileSize / kBankCount];
    const int first = blockIdx.x * kTileSize;
    for (int slot = threadIdx.x; slot < kTileSize; slot += kBlockSize) {
        slots[padded(slot)] = first + slot < n ? in[first + slot] : 0;
    }

    // No step writes a slot that it also reads for another, so one barrier a step is enough.
    for (int stride = 1; stride < kTileSize; stride *= 2) {
        __syncthreads();
        const int slot = (threadIdx.x + 1) * 2 * stride - 1;
        if (slot < kTileSize) {
            slots[padded(slot)] += slots[padded(slot - stride)];
        }
    }
    for (int stride = kTileSize / 4; stride > 0; stride /= 2) {
        __syncthreads();
        const int slot = (threadIdx.x + 1) * 2 * stride - 1;
        if (slot + stride < kTileSize) {
            slots[padded(slot + stride)] += slots[padded(slot)];
        }
    }

    // A thread stores slots that others have finished.
    __syncthreads();
    for (int slot = threadIdx.x; slot < kTileSize; slot += kBlockSize) {
        if (first + slot < n) {
            out[first + slot] = slots[padded(slot)];
        }
    }
    if (threadIdx.x == 0) {
        totals[blockIdx.x] = slots[padded(kTileSize - 1)];
    }
}

__global__ void addOffsetsKernel(unsigned* out, const unsigned* scannedTotals, int n) {
    for (int slot = threadIdx.x; slot < kTileSize; slot += kBlockSize) {
        const int i = blockIdx.x * kTileSize + slot;
        if (blockIdx.x > 0 && i < n) {
            out[i] += scannedTotals[blockIdx.x - 1];
        }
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
