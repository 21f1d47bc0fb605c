// Adds up 64 products for each of many 16 x 16 matrices: the tensor cores' own rate.
#pragma once

#include <cuda_fp16.h>
#include <mma.h>

#include "../frame/job.h"

namespace prediction::repeated_products {

namespace wmma = nvcuda::wmma;

constexpr int kMatrices = 8192;
constexpr int kRounds = 64;

// Sums kRounds products of each matrix with the first. A warp has a matrix.
template <bool kReloads>
__global__ void onTensorCores(const __half* matrices, float* out, int rounds) {
    __shared__ __align__(32) __half factors[2][256];
    for (int i = threadIdx.x; i < 512; i += blockDim.x) {
        factors[i / 256][i % 256] = matrices[i % 256];
    }
    __syncthreads();
    const int first = threadNumber() / 32 * 256;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> own;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::row_major> factor;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
    wmma::fill_fragment(sum, 0);
    wmma::load_matrix_sync(own, matrices + first, 16);
    wmma::load_matrix_sync(factor, factors[0], 16);
    for (int round = 0; round < rounds; ++round) {
        if (kReloads) {
            wmma::load_matrix_sync(factor, factors[round % 2], 16);
        }
        wmma::mma_sync(sum, own, factor, sum);
    }
    wmma::store_matrix_sync(out + first, sum, 16, wmma::mem_row_major);
}

// A block has a matrix.
__global__ void onFloatUnits(const __half* matrices, float* out, int rounds) {
    float row[16];
    float column[16];
    for (int k = 0; k < 16; ++k) {
        row[k] = __half2float(matrices[blockIdx.x * 256 + threadIdx.x / 16 * 16 + k]);
        column[k] = __half2float(matrices[k * 16 + threadIdx.x % 16]);
    }
    float sum = 0;
    for (int round = 0; round < rounds; ++round) {
        for (int k = 0; k < 16; ++k) {
            sum += row[k] * column[k];
        }
    }
    out[threadNumber()] = sum;
}

JOB(repeated_products) {
    const auto* in =
        job.input<__half>(kMatrices * 256, [](unsigned i) { return __float2half(uniform(i)); });
    float* out = job.result<float>(kMatrices * 256);
    job.version("float_units", onFloatUnits, {kMatrices, 256}, in, out, kRounds);
    job.version("factor_in_registers", onTensorCores<false>, {kMatrices / 4, 128}, in, out,
                kRounds);
    job.version("factor_in_shared", onTensorCores<true>, {kMatrices / 4, 128}, in, out, kRounds);
}

}  // namespace prediction::repeated_products
