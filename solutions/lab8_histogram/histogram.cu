// Lab 8: a histogram of bytes, which each block first counts in shared memory.
// The handout is labs/lab8_histogram/README.md.
#include "histogram.h"

// A bin for each value that a byte can have.
inline constexpr int kBinCount = 256;
inline constexpr int kBlockSize = 512;
// Enough blocks to keep a large GPU busy. Longer inputs give each thread more bytes.
inline constexpr int kMaxBlocks = 512;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    // TODO 1: Give the block its own bins in shared memory, and set them to zero.
    // BEGIN SOLUTION
    __shared__ unsigned bins[kBinCount];
    // A loop makes this right for a block of any size, with more threads than bins or fewer.
    for (int bin = threadIdx.x; bin < kBinCount; bin += blockDim.x) {
        bins[bin] = 0;
    }
    // A thread may count in any bin, so all of them must be clear before it starts.
    __syncthreads();
    // END SOLUTION

    // TODO 2: Count this thread's share of the bytes in the block's bins.
    // BEGIN SOLUTION
    // The whole grid steps along the input together, so a warp always reads 32 neighbouring bytes.
    // The index is a size_t because its last step could overflow an int.
    const int gridSize = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < (size_t)n; i += gridSize) {
        // Other threads of the block may have the same value, so a plain ++ would lose counts.
        atomicAdd(&bins[bytes[i]], 1);
    }
    // END SOLUTION

    // TODO 3: Add the block's bins to counts.
    // BEGIN SOLUTION
    // A bin is complete only when every thread of the block has finished counting.
    __syncthreads();
    for (int bin = threadIdx.x; bin < kBinCount; bin += blockDim.x) {
        // Other blocks add to the same counts. An empty bin has nothing to add.
        if (bins[bin] > 0) {
            atomicAdd(&counts[bin], bins[bin]);
        }
    }
    // END SOLUTION
}

// bytes and counts point to device memory.
void launchHistogram(const unsigned char* bytes, unsigned* counts, int n) {
    // TODO 4: Set the counts to zero, launch the kernel, and check both.
    // BEGIN SOLUTION
    // The kernel cannot do this: blocks run in any order, so one might clear what another added.
    CUDA_CHECK(cudaMemset(counts, 0, kBinCount * sizeof(unsigned)));

    const int blocksToCover = (n - 1) / kBlockSize + 1;
    const int blockCount = blocksToCover < kMaxBlocks ? blocksToCover : kMaxBlocks;
    histogramKernel<<<blockCount, kBlockSize>>>(bytes, counts, n);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
