// Lab 8, vectorised loads: a thread fetches 16 bytes at a time, and takes them apart in registers.
//
// A warp that loads bytes asks for only 32 at a time, and all the warps of a GPU together then have
// too few in flight to keep the memory busy.
#include <algorithm>

#include "histogram.h"

constexpr int kBinCount = 256;
constexpr int kBlockSize = 1024;
constexpr int kVectorBytes = 16;  // in a uint4
constexpr int kLoadsPerStep = 2;  // for each thread
constexpr int kBlockLoads = kBlockSize * kLoadsPerStep;

__device__ void countWord(unsigned word, unsigned* bins) {
    for (int shift = 0; shift < 32; shift += 8) {
        atomicAdd(&bins[(word >> shift) & 0xff], 1);
    }
}

// Counts this thread's share of the bytes. The whole grid steps along the input together.
__device__ void countShare(const unsigned char* bytes, int n, unsigned* bins) {
    const int vectorCount = n / kVectorBytes;
    for (int first = blockIdx.x * kBlockLoads + threadIdx.x; first < vectorCount;
         first += gridDim.x * kBlockLoads) {
        // A load stalls a thread only when its value is used, so all of them are asked for first.
        // A uint4 must start at a multiple of 16 bytes, as memory from cudaMalloc does.
        uint4 vectors[kLoadsPerStep] = {};
        for (int j = 0; j < kLoadsPerStep; ++j) {
            if (first + j * kBlockSize < vectorCount) {
                vectors[j] = ((const uint4*)bytes)[first + j * kBlockSize];
            }
        }
        for (int j = 0; j < kLoadsPerStep; ++j) {
            // A vector that was not loaded must not be counted as 16 zeros.
            if (first + j * kBlockSize < vectorCount) {
                countWord(vectors[j].x, bins);
                countWord(vectors[j].y, bins);
                countWord(vectors[j].z, bins);
                countWord(vectors[j].w, bins);
            }
        }
    }

    // The first threads also take the up to 15 bytes that make no whole vector.
    const int thread = blockIdx.x * kBlockSize + threadIdx.x;
    if (thread < n % kVectorBytes) {
        atomicAdd(&bins[bytes[n - 1 - thread]], 1);
    }
}

__global__ void histogramKernel(const unsigned char* bytes, unsigned* counts, int n) {
    __shared__ unsigned bins[kBinCount];
    if (threadIdx.x < kBinCount) {
        bins[threadIdx.x] = 0;
    }
    // A thread may count in any bin, so all of them must be clear before it starts.
    __syncthreads();

    countShare(bytes, n, bins);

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
    const int blockCount = std::min((n - 1) / (kBlockLoads * kVectorBytes) + 1, blocksInAWave());
    CUDA_CHECK(cudaMemset(counts, 0, kBinCount * sizeof(unsigned)));
    histogramKernel<<<blockCount, kBlockSize>>>(bytes, counts, n);
    CUDA_CHECK(cudaGetLastError());
}
