// A block's part of a linear layer in the megakernel. It is split_sums.cuh's multiply, but all of
// the block's weights are in its registers before their input has arrived.
#pragma once

#include "fused_parts.cuh"
#include "mailboxes.cuh"

// At this width, a thread's weights take half of its registers.
inline constexpr int kMegaWidth = 2 * kSplitThreads;

// The grid has a row for each head. A row's first block attends, and this many more multiply.
inline constexpr int kBlocksAHead = 8;

// The number of this block among those that multiply.
__device__ int multiplyingBlock() {
    return blockIdx.y * kBlocksAHead + blockIdx.x - 1;
}

// As sumOverBlock, but each thread adds up the warps' sums by itself, which takes less time than a
// second round of shuffles.
__device__ float sumQuickly(float value, float4 (&ofWarps)[kSplitWarps / 4]) {
    value = sumOverWarp(value);
    if (threadIdx.x % kWarpSize == 0) {
        ((float*)ofWarps)[threadIdx.x / kWarpSize] = value;
    }
    __syncthreads();
    float sum = 0.0f;
    for (const float4 four : ofWarps) {
        sum += (four.x + four.y) + (four.z + four.w);
    }
    return sum;
}

// The block has kOwnColumns neighbouring columns of a matrix of at most kMostInputs rows.
template <int kOwnColumns, int kMostInputs>
struct OwnWeights {
    static constexpr int kAcross = kOwnColumns / 4;
    static constexpr int kFoursApart = 4 * kSplitThreads / kAcross;
    static constexpr int kOwnRows = 4 * kMostInputs / kFoursApart;
    static constexpr int kOwnPairs = kMostInputs / kMegaWidth;

    int inputs;
    float4 weights[kOwnRows];
    float bias;

    // This only starts the loads. __ldcs tells the caches that a weight will not be used again.
    __device__ explicit OwnWeights(const Linear& linear) : inputs(linear.inputs) {
        const int left = multiplyingBlock() * kOwnColumns;
        const int pitch = linear.outputs / 4;
        const float4* own =
            (const float4*)(linear.weights + left) + firstRow() * pitch + threadIdx.x % kAcross;
#pragma unroll
        for (int i = 0; i < kOwnRows; ++i) {
            const int down = i / 4 * kFoursApart;
            weights[i] =
                firstRow() < inputs - down ? __ldcs(own + (down + i % 4) * pitch) : float4{};
        }
        bias = threadIdx.x < kOwnColumns ? __ldcg(linear.bias + left + threadIdx.x) : 0.0f;
    }

    // A thread's rows come in fours, so that it can read their inputs as a float4.
    __device__ static int firstRow() { return threadIdx.x / kAcross * 4; }

    // Each of these two waits for the input. Thread c then gets the output of the block's column c.
    __device__ float times(Mail input) const {
        float2 own[kOwnPairs];
        input.receive(threadIdx.x, inputs / 2, own);
        return multiply(own);
    }

    __device__ float timesNormOf(Mail input, const Norm& norm) const {
        __shared__ float4 sums[kSplitWarps / 4];
        __shared__ float4 squares[kSplitWarps / 4];
        const float share = 1.0f / inputs;
        const bool hasPair = 2 * threadIdx.x < inputs;
        const float2 scale = hasPair ? __ldcg((const float2*)norm.scale + threadIdx.x) : float2{};
        const float2 shift = hasPair ? __ldcg((const float2*)norm.shift + threadIdx.x) : float2{};
        float2 own[1];
        input.receive(threadIdx.x, inputs / 2, own);
        const float mean = share * sumQuickly(own[0].x + own[0].y, sums);
        const float a = hasPair ? own[0].x - mean : 0.0f;
        const float b = hasPair ? own[0].y - mean : 0.0f;
        const float factor = rsqrtf(share * sumQuickly(a * a + b * b, squares) + kNormEpsilon);
        own[0] = {a * factor * scale.x + shift.x, b * factor * scale.y + shift.y};
        return multiply(own);
    }

    __device__ float multiply(const float2 (&own)[kOwnPairs]) const {
        __shared__ float4 in[kMostInputs / 4];
#pragma unroll
        for (int i = 0; i < kOwnPairs; ++i) {
            ((float2*)in)[threadIdx.x + i * kSplitThreads] = own[i];
        }
        // A thread's rows are not those of the inputs that it has received.
        __syncthreads();
        float4 sums = {};
#pragma unroll
        for (int i = 0; i < kOwnRows; i += 4) {
            const float4 four = in[(firstRow() + i / 4 * kFoursApart) / 4];
            addScaled(sums, four.x, weights[i]);
            addScaled(sums, four.y, weights[i + 1]);
            addScaled(sums, four.z, weights[i + 2]);
            addScaled(sums, four.w, weights[i + 3]);
        }
        return addUpSlices<kAcross>(sums) + bias;
    }
};
