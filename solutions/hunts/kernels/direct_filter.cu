// A filter of `count` taps. out[i] is the sum of in[i + k] * taps[k] over all k. out has kThreads *
// blocks elements, and in has count - 1 more.
#include "launches.h"

constexpr int kThreads = 128;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void direct(const float* in, const float* taps, float* out, int count) {
    float sum = 0;
    for (int k = 0; k < count; ++k) {
        sum += in[threadNumber() + k] * taps[k];
    }
    out[threadNumber()] = sum;
}

void launchDirectFilter(const float* in, const float* taps, float* out, int blocks, int count) {
    direct<<<blocks, kThreads>>>(in, taps, out, count);
}
