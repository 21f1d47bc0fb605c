// Multiplies a matrix by its own transpose, so that both factors are read along rows.
#pragma once

#include "../frame/job.h"

namespace prediction::gram_matrix {

constexpr int kSide = 1024;
constexpr int kDepth = 256;

__global__ void naive(const float* a, float* c, int depth) {
    const int x = threadNumber();
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < depth; ++k) {
        sum += a[y * depth + k] * a[x * depth + k];
    }
    c[y * kSide + x] = sum;
}

// Each of 16 x 16 threads computes kEach x kEach cells.
template <int kEach, int kPadding>
__global__ void tiled(const float* a, float* c, int depth) {
    constexpr int kTile = 16 * kEach;
    __shared__ float rows[kTile][16 + kPadding];
    __shared__ float columns[kTile][16 + kPadding];
    const int tx = threadIdx.x;
    const int ty = threadIdx.y;
    float sums[kEach * kEach] = {};
    for (int first = 0; first < depth; first += 16) {
        for (int i = 0; i < kTile; i += 16) {
            rows[i + ty][tx] = a[(blockIdx.y * kTile + i + ty) * depth + first + tx];
            columns[i + ty][tx] = a[(blockIdx.x * kTile + i + ty) * depth + first + tx];
        }
        __syncthreads();
        for (int k = 0; k < 16; ++k) {
#pragma unroll
            for (int i = 0; i < kEach * kEach; ++i) {
                sums[i] += rows[i / kEach * 16 + ty][k] * columns[i % kEach * 16 + tx][k];
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < kEach * kEach; ++i) {
        c[(blockIdx.y * kTile + i / kEach * 16 + ty) * kSide + blockIdx.x * kTile + i % kEach * 16 +
          tx] = sums[i];
    }
}

JOB(gram_matrix) {
    const float* a = job.randomFloats(kSide * kDepth);
    float* c = job.result<float>(kSide * kSide);
    const Shape cells{{kSide / 16, kSide / 16}, {16, 16}};
    job.version("naive", naive, cells, a, c, kDepth);
    job.version("tiled", tiled<1, 0>, cells, a, c, kDepth);
    job.version("padded", tiled<1, 1>, cells, a, c, kDepth);
    job.version("register_tile", tiled<4, 1>, {{kSide / 64, kSide / 64}, {16, 16}}, a, c, kDepth);
}

}  // namespace prediction::gram_matrix
