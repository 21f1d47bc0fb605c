// A dot product of 8,192 elements, which is over in a few microseconds unless it is serial.
#pragma once

#include "../frame/job.h"

namespace prediction::small_dot {

constexpr int kCount = 8192;

__global__ void atomicEach(const float* a, const float* b, float* sum) {
    atomicAdd(sum, a[threadNumber()] * b[threadNumber()]);
}

__global__ void byWarps(const float* a, const float* b, float* sum, int n) {
    float own = 0;
    for (int i = threadNumber(); i < n; i += gridDim.x * blockDim.x) {
        own += a[i] * b[i];
    }
    own = warpSum(own);
    if (threadIdx.x % 32 == 0) {
        atomicAdd(sum, own);
    }
}

JOB(small_dot) {
    const float* a = job.randomFloats(kCount);
    const float* b = job.randomFloats(kCount, 1);
    float* sum = job.result<float>(1);
    job.version("atomic_each", atomicEach, {kCount / 128, 128}, a, b, sum);
    job.version("whole_grid", byWarps, {kCount / 128, 128}, a, b, sum, kCount);
    job.version("one_small_block", byWarps, {1, 64}, a, b, sum, kCount);
}

}  // namespace prediction::small_dot
