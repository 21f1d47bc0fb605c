// Counts uniform bytes, with atomics in global and in shared memory.
#pragma once

#include "../frame/job.h"

namespace prediction::histogram {

constexpr int kCount = 1 << 23;

__global__ void inGlobal(const unsigned char* bytes, unsigned* counts) {
    atomicAdd(&counts[bytes[threadNumber()]], 1);
}

__global__ void inShared(const unsigned char* bytes, unsigned* counts, int n) {
    __shared__ unsigned own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = threadNumber(); i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[bytes[i]], 1);
    }
    __syncthreads();
    atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

JOB(histogram) {
    const auto* bytes = job.input<unsigned char>(kCount, mix);
    auto* counts = job.result<unsigned>(256);
    job.version("global", inGlobal, {kCount / 256, 256}, bytes, counts);
    job.version("shared_byte_per_thread", inShared, {kCount / 256, 256}, bytes, counts, kCount);
    job.version("shared_grid_stride", inShared, {1024, 256}, bytes, counts, kCount);
}

}  // namespace prediction::histogram
