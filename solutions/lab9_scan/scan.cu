// Lab 9: running totals, by a Kogge-Stone scan in each block and a scan of the blocks' totals.
// The handout is labs/lab9_scan/README.md.
#include "scan.h"

// A block scans one tile of this many elements, with a thread for each.
inline constexpr int kBlockSize = 256;

// Scans each tile by itself, and stores the sum of tile t in totals[t].
__global__ void scanTilesKernel(const unsigned* in, unsigned* out, unsigned* totals, int n) {
    // TODO 1: Load this thread's element into its slot of an array in shared memory.
    // BEGIN SOLUTION
    __shared__ unsigned slots[kBlockSize];
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    // Zeros past the end change no sum, so the last tile can be treated like any other.
    slots[threadIdx.x] = i < n ? in[i] : 0;
    // END SOLUTION

    // TODO 2: Scan the slots. At each step, every slot adds the one that is a stride before it.
    // BEGIN SOLUTION
    for (unsigned stride = 1; stride < kBlockSize; stride *= 2) {
        // Wait until the step before has written the slot that this one reads.
        __syncthreads();
        const unsigned earlier = threadIdx.x >= stride ? slots[threadIdx.x - stride] : 0;
        // Wait until this thread's own slot has been read, before changing it.
        __syncthreads();
        slots[threadIdx.x] += earlier;
    }
    // END SOLUTION

    // TODO 3: Store this thread's sum, and have one thread store the tile's total.
    // BEGIN SOLUTION
    // Each thread reads only the slot that it wrote itself, so there is no need for a barrier.
    if (i < n) {
        out[i] = slots[threadIdx.x];
    }
    if (threadIdx.x == kBlockSize - 1) {
        totals[blockIdx.x] = slots[threadIdx.x];
    }
    // END SOLUTION
}

// scannedTotals[t] is the sum of the tiles from 0 to t.
__global__ void addOffsetsKernel(unsigned* out, const unsigned* scannedTotals, int n) {
    // TODO 4: Add the sum of all the earlier tiles to this thread's element.
    // BEGIN SOLUTION
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    if (blockIdx.x > 0 && i < n) {
        out[i] += scannedTotals[blockIdx.x - 1];
    }
    // END SOLUTION
}

// in and out point to device memory.
void launchScan(const unsigned* in, unsigned* out, int n) {
    // TODO 5: Allocate the totals, and scan the tiles. If there are several, scan their totals by
    // calling this function again, and add the offsets. Free what you allocated.
    // BEGIN SOLUTION
    const int tileCount = (n - 1) / kBlockSize + 1;
    unsigned* totals = nullptr;
    CUDA_CHECK(cudaMalloc(&totals, tileCount * sizeof(unsigned)));
    scanTilesKernel<<<tileCount, kBlockSize>>>(in, out, totals, n);
    CUDA_CHECK(cudaGetLastError());

    if (tileCount > 1) {
        // This scan can work in place, since a thread writes only the element that it has read.
        launchScan(totals, totals, tileCount);
        addOffsetsKernel<<<tileCount, kBlockSize>>>(out, totals, n);
        CUDA_CHECK(cudaGetLastError());
    }
    // cudaFree waits for the kernels that use the memory.
    CUDA_CHECK(cudaFree(totals));
    // END SOLUTION
}
