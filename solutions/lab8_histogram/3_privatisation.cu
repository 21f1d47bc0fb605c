// Lab 8, privatisation: each block counts in bins of its own, and then adds those to the counts.
//
// The bins are in shared memory, so all the SMs count side by side. This takes the place of the
// warp's match: the hardware itself combines the lanes that add 1 to the same word there.
#include "histogram.h"

constexpr int kBinCount = 256;
constexpr int kBlockSize = 512;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    __shared__ unsigned bins[kBinCount];
    if (threadIdx.x < kBinCount) {
        bins[threadIdx.x] = 0;
    }
    // A thread may count in any bin, so all of them must be clear before it starts.
    __syncthreads();

    const unsigned i = blockIdx.x * kBlockSize + threadIdx.x;
    if (i < (unsigned)n) {
        atomicAdd(&bins[bytes[i]], 1);
    }

    // A bin is complete only when every thread of the block has finished counting.
    __syncthreads();
    if (threadIdx.x < kBinCount && bins[threadIdx.x] > 0) {
        atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
    }
}

void launchHistogram(const unsigned char* bytes, unsigned* counts, int n) {
    CUDA_CHECK(cudaMemset(counts, 0, kBinCount * sizeof(unsigned)));
    histogramKernel<<<(n - 1) / kBlockSize + 1, kBlockSize>>>(bytes, counts, n);
    CUDA_CHECK(cudaGetLastError());
}
