// Multiplies matrices of halves, with and without the tensor cores.
#pragma once

#include <cuda_fp16.h>
#include <mma.h>

#include "../frame/job.h"

namespace prediction::half_multiply {

namespace wmma = nvcuda::wmma;

constexpr int kSide = 2048;
constexpr int kDepth = 256;

__global__ void scalar(const __half* a, const __half* b, float* c, int depth) {
    const int x = threadNumber();
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < depth; ++k) {
        sum += __half2float(a[y * depth + k]) * __half2float(b[k * kSide + x]);
    }
    c[y * kSide + x] = sum;
}

// Each of four warps computes kEach x kEach tiles of 16 x 16, straight from global memory.
template <int kEach>
__global__ void fragments(const __half* a, const __half* b, float* c, int depth) {
    const int left = (blockIdx.x * 2 + threadIdx.y % 2) * 16 * kEach;
    const int top = (blockIdx.y * 2 + threadIdx.y / 2) * 16 * kEach;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> rows[kEach];
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> columns[kEach];
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[kEach * kEach];
    for (auto& sum : sums) {
        wmma::fill_fragment(sum, 0);
    }
    for (int k = 0; k < depth; k += 16) {
#pragma unroll
        for (int i = 0; i < kEach; ++i) {
            wmma::load_matrix_sync(rows[i], a + (top + 16 * i) * depth + k, depth);
            wmma::load_matrix_sync(columns[i], b + k * kSide + left + 16 * i, kSide);
        }
#pragma unroll
        for (int i = 0; i < kEach * kEach; ++i) {
            wmma::mma_sync(sums[i], rows[i / kEach], columns[i % kEach], sums[i]);
        }
    }
#pragma unroll
    for (int i = 0; i < kEach * kEach; ++i) {
        wmma::store_matrix_sync(c + (top + i / kEach * 16) * kSide + left + i % kEach * 16, sums[i],
                                kSide, wmma::mem_row_major);
    }
}

JOB(half_multiply) {
    const auto* a =
        job.input<__half>(kSide * kDepth, [](unsigned i) { return __float2half(uniform(i)); });
    const auto* b =
        job.input<__half>(kSide * kDepth, [](unsigned i) { return __float2half(uniform(~i)); });
    float* c = job.result<float>(kSide * kSide);
    job.version("scalar", scalar, {{kSide / 32, kSide / 8}, {32, 8}}, a, b, c, kDepth);
    job.version("tile_per_warp", fragments<1>, {{kSide / 32, kSide / 32}, {32, 4}}, a, b, c,
                kDepth);
    job.version("16_tiles_per_warp", fragments<4>, {{kSide / 128, kSide / 128}, {32, 4}}, a, b, c,
                kDepth);
}

}  // namespace prediction::half_multiply
