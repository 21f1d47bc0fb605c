// Adds floats into 64 groups, of which one gets most: contended atomics.
#pragma once

#include "../frame/job.h"

namespace prediction::group_sums {

constexpr int kCount = 1 << 20;
constexpr int kGroups = 64;

__global__ void inGlobal(const int* groups, const float* values, float* sums) {
    atomicAdd(&sums[groups[threadNumber()]], values[threadNumber()]);
}

template <bool kKeepsCommonGroup>
__global__ void inShared(const int* groups, const float* values, float* sums, int n) {
    __shared__ float own[kGroups];
    if (threadIdx.x < kGroups) {
        own[threadIdx.x] = 0;
    }
    __syncthreads();
    float common = 0;
    for (int i = threadNumber(); i < n; i += gridDim.x * blockDim.x) {
        if (kKeepsCommonGroup && groups[i] == 0) {
            common += values[i];
        } else {
            atomicAdd(&own[groups[i]], values[i]);
        }
    }
    common = warpSum(common);
    if (kKeepsCommonGroup && threadIdx.x % 32 == 0) {
        atomicAdd(&own[0], common);
    }
    __syncthreads();
    if (threadIdx.x < kGroups) {
        atomicAdd(&sums[threadIdx.x], own[threadIdx.x]);
    }
}

JOB(group_sums) {
    const int* groups = job.input<int>(
        kCount, [](unsigned i) { return uniform(i) < 0.7F ? 0 : mix(~i) % kGroups; });
    const float* values = job.randomFloats(kCount, 1);
    float* sums = job.result<float>(kGroups);
    job.version("shared", inShared<false>, {512, 256}, groups, values, sums, kCount);
    job.version("common_in_register", inShared<true>, {512, 256}, groups, values, sums, kCount);
    job.version("global", inGlobal, {kCount / 256, 256}, groups, values, sums);
}

}  // namespace prediction::group_sums
