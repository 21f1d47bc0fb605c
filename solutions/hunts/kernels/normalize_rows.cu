// Gives each row a mean of 0 and a variance of 1: it subtracts the mean, and divides by the
// standard deviation. A warp has a row, and a block four. warpSum gives every lane the sum.
#include "launches.h"

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}

template <int kThreads>
__global__ void threePasses(const float* in, float* out, int width) {
    const int first = threadNumber() / kThreads * width;
    const int lane = threadIdx.x % kThreads;
    float mean = 0;
    for (int i = lane; i < width; i += kThreads) {
        mean += in[first + i];
    }
    mean = (kThreads == 1 ? mean : warpSum(mean)) / width;
    float squares = 0;
    for (int i = lane; i < width; i += kThreads) {
        squares += (in[first + i] - mean) * (in[first + i] - mean);
    }
    const float scale = rsqrtf((kThreads == 1 ? squares : warpSum(squares)) / width);
    for (int i = lane; i < width; i += kThreads) {
        out[first + i] = (in[first + i] - mean) * scale;
    }
}

void launchNormalizeRows(const float* in, float* out, int blocks, int width) {
    threePasses<32><<<blocks, 4 * 32>>>(in, out, width);
}
