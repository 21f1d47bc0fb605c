// Gives each row a mean of 0 and a variance of 1: it subtracts the mean, and divides by the
// standard deviation. A warp has a row, and a block four. warpSum gives every lane the sum.
#include "launches.h"

constexpr int kWidth = 768;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline float warpSum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}

__global__ void inRegisters(const float* in, float* out) {
    const int first = threadNumber() / 32 * kWidth + threadIdx.x % 32;
    float values[kWidth / 32];
    float sum = 0;
    float squares = 0;
    for (int i = 0; i < kWidth / 32; ++i) {
        values[i] = in[first + 32 * i];
        sum += values[i];
        squares += values[i] * values[i];
    }
    const float mean = warpSum(sum) / kWidth;
    const float scale = rsqrtf(warpSum(squares) / kWidth - mean * mean);
    for (int i = 0; i < kWidth / 32; ++i) {
        out[first + 32 * i] = (values[i] - mean) * scale;
    }
}

void launchNormalizeInRegisters(const float* in, float* out, int blocks) {
    inRegisters<<<blocks, 4 * 32>>>(in, out);
}
