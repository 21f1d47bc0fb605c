// Lab 8, global atomics: a thread for each byte adds 1 to that byte's count.
//
// Atomics on one address take turns, and there are only 256 addresses for the whole GPU.
#include "histogram.h"

constexpr int kBinCount = 256;
constexpr int kBlockSize = 512;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    const unsigned i = blockIdx.x * kBlockSize + threadIdx.x;
    if (i < (unsigned)n) {
        atomicAdd(&counts[bytes[i]], 1);
    }
}

void launchHistogram(const unsigned char* bytes, unsigned* counts, int n) {
    CUDA_CHECK(cudaMemset(counts, 0, kBinCount * sizeof(unsigned)));
    histogramKernel<<<(n - 1) / kBlockSize + 1, kBlockSize>>>(bytes, counts, n);
    CUDA_CHECK(cudaGetLastError());
}
