// A long one-dimensional filter, whose reuse is in L1, shared memory or registers.
#pragma once

#include "../frame/job.h"

namespace prediction::fir_filter {

constexpr int kCount = 1 << 21;
constexpr int kTaps = 64;

__constant__ float constantTaps[kTaps];

__global__ void direct(const float* in, const float* taps, float* out, int count) {
    float sum = 0;
    for (int k = 0; k < count; ++k) {
        sum += in[threadNumber() + k] * taps[k];
    }
    out[threadNumber()] = sum;
}

__global__ void sumInMemory(const float* in, const float* taps, float* out, int count) {
    out[threadNumber()] = 0;
    for (int k = 0; k < count; ++k) {
        out[threadNumber()] += in[threadNumber() + k] * taps[k];
    }
}

template <int kEach>
__global__ void tiled(const float* in, float* out) {
    __shared__ float tile[128 * kEach + kTaps];
    const int first = blockIdx.x * 128 * kEach;
    for (int i = threadIdx.x; i < 128 * kEach + kTaps; i += 128) {
        tile[i] = in[first + i];
    }
    __syncthreads();
    float sums[kEach] = {};
#pragma unroll
    for (int k = 0; k < kTaps * kEach; ++k) {
        sums[k % kEach] +=
            tile[threadIdx.x * kEach + k % kEach + k / kEach] * constantTaps[k / kEach];
    }
    for (int j = 0; j < kEach; ++j) {
        out[first + threadIdx.x * kEach + j] = sums[j];
    }
}

JOB(fir_filter) {
    const float* in = job.randomFloats(kCount + kTaps);
    const float* taps = job.randomFloats(kTaps, 1);
    cudaMemcpyToSymbol(constantTaps, taps, sizeof constantTaps, 0, cudaMemcpyDeviceToDevice);
    float* out = job.result<float>(kCount);
    job.version("direct", direct, {kCount / 256, 256}, in, taps, out, kTaps);
    job.version("sum_in_memory", sumInMemory, {kCount / 256, 256}, in, taps, out, kTaps);
    job.version("tiled", tiled<1>, {kCount / 128, 128}, in, out);
    job.version("four_per_thread", tiled<4>, {kCount / 512, 128}, in, out);
}

}  // namespace prediction::fir_filter
