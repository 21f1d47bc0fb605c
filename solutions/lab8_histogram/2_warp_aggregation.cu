// Lab 8, aggregation: the lanes of a warp that hold one value make a single atomic between them.
//
// That helps as much as the bytes repeat. Where all are alike, a warp makes 1 atomic and not 32.
#include "histogram.h"

constexpr int kBinCount = 256;
constexpr int kBlockSize = 512;
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    // A thread past the end stays for the match, with a value that no byte has.
    const unsigned i = blockIdx.x * kBlockSize + threadIdx.x;
    const int value = i < (unsigned)n ? bytes[i] : -1;

    // A bit for each lane that has this lane's value. The lowest of them counts for them all.
    const unsigned alike = __match_any_sync(kAllLanes, value);
    const int lane = threadIdx.x % kWarpSize;
    if (value >= 0 && lane == __ffs(alike) - 1) {
        atomicAdd(&counts[value], __popc(alike));
    }
}

void launchHistogram(const unsigned char* bytes, unsigned* counts, int n) {
    CUDA_CHECK(cudaMemset(counts, 0, kBinCount * sizeof(unsigned)));
    histogramKernel<<<(n - 1) / kBlockSize + 1, kBlockSize>>>(bytes, counts, n);
    CUDA_CHECK(cudaGetLastError());
}
