// A vector times a matrix, with each output's sum split among many threads.
//
// A block takes kColumns neighbouring columns, and each thread four of those, as one float4. The
// threads that have the same four take turns down the rows: thread t's *slice* is the rows t / 4,
// t / 4 + 128, t / 4 + 256 and so on. At the end the block adds up its slices.
#pragma once

#include "plain.cuh"

inline constexpr int kSplitThreads = 512;
inline constexpr int kSplitWarps = kSplitThreads / kWarpSize;
inline constexpr int kColumns = 16;  // Every width of the model is a multiple of this.
inline constexpr int kThreadsAcross = kColumns / 4;
inline constexpr int kSlices = kSplitThreads / kThreadsAcross;
inline constexpr int kLoadsInFlight = 6;

__device__ void addScaled(float4& sum, float factor, float4 four) {
    sum = {sum.x + factor * four.x, sum.y + factor * four.y, sum.z + factor * four.z,
           sum.w + factor * four.w};
}

// This thread's four weights of a row.
__device__ const float4* weightsInRow(Linear linear, int row) {
    return reinterpret_cast<const float4*>(linear.weights + row * linear.outputs) +
           blockIdx.x * kThreadsAcross + threadIdx.x % kThreadsAcross;
}

// The rows of the thread's slice from `start` on. All of a round's loads come before its first
// product, so that they are in flight together.
__device__ void loadRound(Linear linear, int start, float4 (&weights)[kLoadsInFlight]) {
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
        if (start + i * kSlices < linear.inputs) {
            weights[i] = __ldg(weightsInRow(linear, start + i * kSlices));
        }
    }
}

__device__ void addRound(Linear linear, int start, const float4 (&weights)[kLoadsInFlight],
                         const float* in, float4& sums) {
#pragma unroll
    for (int i = 0; i < kLoadsInFlight; ++i) {
        if (start + i * kSlices < linear.inputs) {
            addScaled(sums, in[start + i * kSlices], weights[i]);
        }
    }
}

__device__ float4 sumOfSlice(Linear linear, const float* in, int start, float4 sums = {}) {
    for (; start < linear.inputs; start += kLoadsInFlight * kSlices) {
        float4 weights[kLoadsInFlight];
        loadRound(linear, start, weights);
        addRound(linear, start, weights, in, sums);
    }
    return sums;
}

// The whole block calls this. It has 4 * kAcross columns, and thread c gets the sum of column c.
template <int kAcross = kThreadsAcross>
__device__ float addUpSlices(float4 sums) {
    __shared__ float4 ofWarps[kSplitWarps][kAcross];
    for (int distance = kWarpSize / 2; distance >= kAcross; distance /= 2) {
        sums.x += __shfl_down_sync(0xffffffff, sums.x, distance);
        sums.y += __shfl_down_sync(0xffffffff, sums.y, distance);
        sums.z += __shfl_down_sync(0xffffffff, sums.z, distance);
        sums.w += __shfl_down_sync(0xffffffff, sums.w, distance);
    }
    if (threadIdx.x % kWarpSize < kAcross) {
        ofWarps[threadIdx.x / kWarpSize][threadIdx.x % kWarpSize] = sums;
    }
    __syncthreads();
    float total = 0.0f;
    for (int warp = 0; warp < kSplitWarps && threadIdx.x < 4 * kAcross; ++warp) {
        total += reinterpret_cast<const float*>(ofWarps[warp])[threadIdx.x];
    }
    return total;
}
