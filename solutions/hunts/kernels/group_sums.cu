// sums[g] is the sum of the values whose group is g, for each of kGroups groups. Most are in group
// 0, so a thread adds those up in a register. warpSum gives every lane the sum.
#include "launches.h"

constexpr int kGroups = 64;
constexpr int kBlocks = 3;
constexpr int kThreads = 256;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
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

void launchGroupSums(const int* groups, const float* values, float* sums, int n) {
    CUDA_CHECK(cudaMemset(sums, 0, kGroups * sizeof(float)));
    inShared<true><<<kBlocks, kThreads>>>(groups, values, sums, n);
}
