// A filter of kTaps taps. out[i] is the sum of in[i + k] * taps[k] over all k. out has 512 * blocks
// elements, and in has kTaps more. Each of a block's 128 threads computes four neighbouring sums.
#include "launches.h"

constexpr int kTaps = 64;

__constant__ float constantTaps[kTaps];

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

void launchTiledFilter(const float* in, const float* taps, float* out, int blocks) {
    const auto kind = cudaMemcpyDeviceToDevice;
    CUDA_CHECK(cudaMemcpyToSymbol(constantTaps, taps, kTaps * sizeof(float), 0, kind));
    tiled<4><<<blocks, 128>>>(in, out);
}
