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

// The block has kOwnColumns neighbouring columns of a matrix of at most kMostInputs rows.
template <int kOwnColumns, int kMostInputs>
struct OwnWeights {
    static constexpr int kAcross = kOwnColumns / 4;
    static constexpr int kRowsApart = kSplitThreads / kAcross;
    static constexpr int kOwnRows = kMostInputs / kRowsApart;
    static constexpr int kOwnPairs = kMostInputs / kMegaWidth;

    int inputs;
    float4 weights[kOwnRows];
    float bias;

    // This only starts the loads. __ldcs tells the caches that a weight will not be used again.
    __device__ explicit OwnWeights(const Linear& linear) : inputs(linear.inputs) {
        const int left = multiplyingBlock() * kOwnColumns;
        const float* top = linear.weights + left + threadIdx.x % kAcross * 4;
#pragma unroll
        for (int i = 0; i < kOwnRows; ++i) {
            weights[i] = rowOf(i) < inputs
                             ? __ldcs((const float4*)(top + rowOf(i) * linear.outputs))
                             : float4{};
        }
        bias = threadIdx.x < kOwnColumns ? __ldca(linear.bias + left + threadIdx.x) : 0.0f;
    }

    __device__ static int rowOf(int i) { return threadIdx.x / kAcross + i * kRowsApart; }

    // Each of these two waits for the input. Thread c then gets the output of the block's column c.
    __device__ float times(Mail input) const {
        float2 own[kOwnPairs];
        input.receive(threadIdx.x, inputs / 2, own);
        return multiply(own);
    }

    __device__ float timesNormOf(Mail input, const Norm& norm) const {
        __shared__ float sums[kSplitWarps];
        __shared__ float squares[kSplitWarps];
        const bool hasPair = 2 * threadIdx.x < inputs;
        const float2 scale = hasPair ? __ldca((const float2*)norm.scale + threadIdx.x) : float2{};
        const float2 shift = hasPair ? __ldca((const float2*)norm.shift + threadIdx.x) : float2{};
        float2 own[1];
        input.receive(threadIdx.x, inputs / 2, own);
        const float mean = sumOverBlock(own[0].x + own[0].y, sums) / inputs;
        const float a = hasPair ? own[0].x - mean : 0.0f;
        const float b = hasPair ? own[0].y - mean : 0.0f;
        const float factor = rsqrtf(sumOverBlock(a * a + b * b, squares) / inputs + kNormEpsilon);
        own[0] = {a * factor * scale.x + shift.x, b * factor * scale.y + shift.y};
        return multiply(own);
    }

    __device__ float multiply(const float2 (&own)[kOwnPairs]) const {
        __shared__ __align__(8) float in[kMostInputs];
#pragma unroll
        for (int i = 0; i < kOwnPairs; ++i) {
            ((float2*)in)[threadIdx.x + i * kSplitThreads] = own[i];
        }
        // A thread's rows are not those of the inputs that it has received.
        __syncthreads();
        float4 sums = {};
#pragma unroll
        for (int i = 0; i < kOwnRows; ++i) {
            if (rowOf(i) < inputs) {
                addScaled(sums, in[rowOf(i)], weights[i]);
            }
        }
        return addUpSlices<kAcross>(sums) + bias;
    }
};
