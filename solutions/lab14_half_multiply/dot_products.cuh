// Rung 10's kernel for multiplies so small and thin that a fragment would be nearly all zeros.
//
// Such a call is over in a few microseconds, and what counts is how often a thread waits for global
// memory. So there are no tiles and no tensor cores. Several threads share each sum, and each asks
// for a whole batch of its terms before it uses the first.
#pragma once

#include "early_launch.cuh"

// A block works out kSums neighbours in C, and kSharers threads share the terms of each. blockIdx.y
// is the slice of the terms, and each slice has a C of its own.
template <int kSums, int kSharers, int kBatch>
__global__ void __launch_bounds__(kSums* kSharers)
    dotKernel(Matrix a, Matrix b, Output c, int sliceDepth) {
    allowEarlyLaunch();  // of the kernel that adds up the slices
    const unsigned count = c.height * c.width;
    const unsigned place = blockIdx.x * kSums + threadIdx.x % kSums;
    const __half* rowOfA = &a.elements[place / c.width * a.pitch];
    const __half* columnOfB = &b.elements[place % c.width];
    const int start = blockIdx.y * sliceDepth;
    const int end = place < count ? min(start + sliceDepth, a.width) : 0;

    float sum = 0.0f;
#pragma unroll 1
    for (int first = start + threadIdx.x / kSums; first < end; first += kBatch * kSharers) {
        __half ofA[kBatch];
        __half ofB[kBatch];
#pragma unroll
        for (int i = 0; i < kBatch; ++i) {
            // Beyond the end it loads the first term again, so that no load needs a branch.
            const int k = first + i * kSharers < end ? first + i * kSharers : first;
            ofA[i] = __ldg(&rowOfA[k]);
            ofB[i] = __ldg(&columnOfB[k * b.pitch]);
        }
#pragma unroll
        for (int i = 0; i < kBatch; ++i) {
            const float term = __half2float(ofA[i]) * __half2float(ofB[i]);
            sum += first + i * kSharers < end ? term : 0.0f;
        }
    }

    // The sharers within a warp add up by shuffles, and then the warps through shared memory.
    constexpr int kApart = kSums < kWarpSize ? kWarpSize : kSums;
    constexpr int kShares = kSums * kSharers / kApart;
#pragma unroll
    for (int apart = kSums; apart < kWarpSize; apart *= 2) {
        sum += __shfl_xor_sync(~0U, sum, apart);
    }
    if constexpr (kShares > 1) {
        __shared__ float shares[kShares][kSums];
        if (threadIdx.x % kApart < kSums) {
            shares[threadIdx.x / kApart][threadIdx.x % kApart] = sum;
        }
        __syncthreads();
        if (threadIdx.x < kSums) {
#pragma unroll
            for (int other = 1; other < kShares; ++other) {
                sum += shares[other][threadIdx.x];
            }
        }
    }
    if (threadIdx.x < kSums && place < count) {
        c.elements[(size_t)blockIdx.y * count + place] = sum;
    }
}

// C must have fewer than 2^31 elements. With several slices, it has room for as many matrices.
template <int kSums, int kSharers, int kBatch>
void launchDots(Matrix a, Matrix b, Output c, int slices) {
    constexpr int kDepth = kSharers * kBatch;
    const int sliceDepth = tileCount(tileCount(a.width, kDepth), slices) * kDepth;
    const dim3 blocks(tileCount(c.height * c.width, kSums), slices);
    dotKernel<kSums, kSharers, kBatch><<<blocks, kSums * kSharers>>>(a, b, c, sliceDepth);
    CUDA_CHECK(cudaGetLastError());
}
