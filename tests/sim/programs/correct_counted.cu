// Kernels whose counters ../counters_test.cpp works out by hand.
#include "case.h"

constexpr int kSide = 64;

__global__ void sumRows(const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < kSide; ++k) {
        sum += 3 * in[threadIdx.x * kSide + k];
    }
    out[threadIdx.x] = sum;
}
__global__ void sumColumns(const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < kSide; ++k) {
        sum += 3 * in[k * kSide + threadIdx.x];
    }
    out[threadIdx.x] = sum;
}
CASE("rows-and-columns") {
    Buffer<float> in(kSide * kSide, ones), out(kSide);
    sumRows<<<1, kSide>>>(in, out);
    sumColumns<<<1, kSide>>>(in, out);
    out.expectAll(3 * kSide);
}

template <int kPadding>
__global__ void transpose(const int* in, int* out) {
    __shared__ int tile[32][32 + kPadding];
    tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
    __syncthreads();
    out[threadIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
CASE("transposes") {
    Buffer<int> in(1024, indices), out(1024);
    transpose<0><<<1, dim3(32, 32)>>>(in, out);
    transpose<1><<<1, dim3(32, 32)>>>(in, out);
    out.expectEach([](int i) { return i % 32 * 32 + i / 32; });
}

__global__ void countOddThreads(int* count) {
    if (threadIdx.x % 2 == 1) {
        atomicMax(count, threadIdx.x);
    }
}
CASE("divergence-and-atomics") {
    Buffer<int> count(1, zeros);
    countOddThreads<<<16, 128>>>(count);
    count.expectAll(127);
}
