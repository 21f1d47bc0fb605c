// Lab 8, thread coarsening: a single wave of large blocks, whose threads loop over the input.
//
// Clearing and merging its bins costs a block the same however few bytes it counts. So the fewer
// the blocks, the better, as long as they fill the GPU.
#include <algorithm>

#include "histogram.h"

constexpr int kBinCount = 256;
constexpr int kBlockSize = 1024;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    __shared__ unsigned bins[kBinCount];
    if (threadIdx.x < kBinCount) {
        bins[threadIdx.x] = 0;
    }
    // A thread may count in any bin, so all of them must be clear before it starts.
    __syncthreads();

    // The index is unsigned because its last step could overflow an int.
    for (unsigned i = blockIdx.x * kBlockSize + threadIdx.x; i < (unsigned)n;
         i += gridDim.x * kBlockSize) {
        atomicAdd(&bins[bytes[i]], 1);
    }

    // A bin is complete only when every thread of the block has finished counting.
    __syncthreads();
    if (threadIdx.x < kBinCount && bins[threadIdx.x] > 0) {
        atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
    }
}

// As many blocks as the GPU holds at once.
int blocksInAWave() {
    int smCount = 0;
    int threadsEach = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&smCount, cudaDevAttrMultiProcessorCount, 0));
    CUDA_CHECK(cudaDeviceGetAttribute(&threadsEach, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
    return smCount * (threadsEach / kBlockSize);
}

void launchHistogram(const unsigned char* bytes, unsigned* counts, int n) {
    const int blockCount = std::min((n - 1) / kBlockSize + 1, blocksInAWave());
    CUDA_CHECK(cudaMemset(counts, 0, kBinCount * sizeof(unsigned)));
    histogramKernel<<<blockCount, kBlockSize>>>(bytes, counts, n);
    CUDA_CHECK(cudaGetLastError());
}
