// A product of ragged matrices, with guards: coalesced or not, and tiled.
#pragma once

#include "../frame/job.h"

namespace prediction::matrix_multiply {

constexpr int kHeight = 1000;
constexpr int kDepth = 300;
constexpr int kWidth = 1500;

template <bool kIsSwapped>
__global__ void naive(const float* a, const float* b, float* c, int height, int depth, int width) {
    const int other = blockIdx.y * blockDim.y + threadIdx.y;
    const int row = kIsSwapped ? threadNumber() : other;
    const int column = kIsSwapped ? other : threadNumber();
    if (row < height && column < width) {
        float sum = 0;
        for (int k = 0; k < depth; ++k) {
            sum += a[row * depth + k] * b[k * width + column];
        }
        c[row * width + column] = sum;
    }
}

template <int kTile>
__global__ void tiled(const float* a, const float* b, float* c, int height, int depth, int width) {
    __shared__ float aTile[kTile][kTile];
    __shared__ float bTile[kTile][kTile];
    const int tx = threadIdx.x;
    const int ty = threadIdx.y;
    const int row = blockIdx.y * kTile + ty;
    const int column = threadNumber();
    float sum = 0;
    for (int first = 0; first < depth; first += kTile) {
        aTile[ty][tx] = row < height && first + tx < depth ? a[row * depth + first + tx] : 0;
        bTile[ty][tx] = column < width && first + ty < depth ? b[(first + ty) * width + column] : 0;
        __syncthreads();
        for (int k = 0; k < kTile; ++k) {
            sum += aTile[ty][k] * bTile[k][tx];
        }
        __syncthreads();
    }
    if (row < height && column < width) {
        c[row * width + column] = sum;
    }
}

Shape covering(unsigned across, unsigned down, dim3 block) {
    return {{(across + block.x - 1) / block.x, (down + block.y - 1) / block.y}, block};
}

JOB(matrix_multiply) {
    const float* a = job.randomFloats(kHeight * kDepth);
    const float* b = job.randomFloats(kDepth * kWidth, 1);
    float* c = job.result<float>(kHeight * kWidth);
    const auto multiply = [&](const char* name, auto kernel, const Shape& shape) {
        job.version(name, kernel, shape, a, b, c, kHeight, kDepth, kWidth);
    };
    multiply("naive", naive<false>, covering(kWidth, kHeight, {32, 8}));
    multiply("swapped", naive<true>, covering(kHeight, kWidth, {32, 8}));
    multiply("tiles_of_4", tiled<4>, covering(kWidth, kHeight, {4, 4}));
    multiply("tiles_of_32", tiled<32>, covering(kWidth, kHeight, {32, 32}));
}

}  // namespace prediction::matrix_multiply
