// Strided writes, strided reads, and a tile with and without bank conflicts.
#pragma once

#include "../frame/job.h"

namespace prediction::transpose {

constexpr int kHeight = 2048;
constexpr int kWidth = 3072;

__global__ void stridedWrites(const float* in, float* out) {
    const int x = threadNumber();
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * kHeight + y] = in[y * kWidth + x];
}

__global__ void stridedReads(const float* in, float* out) {
    const int y = threadNumber();
    const int x = blockIdx.y * blockDim.y + threadIdx.y;
    out[x * kHeight + y] = in[y * kWidth + x];
}

template <int kPadding>
__global__ void tiled(const float* in, float* out) {
    __shared__ float tile[32][32 + kPadding];
    const int left = blockIdx.x * 32;
    const int top = blockIdx.y * 32;
    for (int row = 0; row < 32; row += 8) {
        tile[row + threadIdx.y][threadIdx.x] =
            in[(top + row + threadIdx.y) * kWidth + left + threadIdx.x];
    }
    __syncthreads();
    for (int row = 0; row < 32; row += 8) {
        out[(left + row + threadIdx.y) * kHeight + top + threadIdx.x] =
            tile[threadIdx.x][row + threadIdx.y];
    }
}

JOB(transpose) {
    const float* in = job.randomFloats(kHeight * kWidth);
    float* out = job.result<float>(kHeight * kWidth);
    job.version("strided_writes", stridedWrites, {{kWidth / 32, kHeight / 8}, {32, 8}}, in, out);
    job.version("strided_reads", stridedReads, {{kHeight / 32, kWidth / 8}, {32, 8}}, in, out);
    job.version("tiled", tiled<0>, {{kWidth / 32, kHeight / 32}, {32, 8}}, in, out);
    job.version("padded", tiled<1>, {{kWidth / 32, kHeight / 32}, {32, 8}}, in, out);
}

}  // namespace prediction::transpose
