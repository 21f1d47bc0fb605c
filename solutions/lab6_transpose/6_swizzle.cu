// Lab 6, a swizzle: each row of the tile keeps its floats in another order, and needs no padding.
//
// The float of row y and column x is kept at column x ^ (y % 32). For one y that only reorders the
// row. For one x it gives 32 neighbouring rows 32 different banks: column 5 is kept at 5, 4, 7, 6
// and so on. This is no faster than padding, but the rows stay aligned, which the next rung needs.
#include "transpose.h"

constexpr int kTileWidth = 64;
constexpr int kBlockRows = 8;
constexpr int kFloatsPerThread = kTileWidth / kBlockRows;

__host__ __device__ int tileCount(int size) {
    return (size - 1) / kTileWidth + 1;
}

__device__ int swizzled(int row, int column) {
    return column ^ (row % 32);
}

__global__ void transposeKernel(const float* in, float* out, int height, int width) {
    __shared__ float tile[kTileWidth][kTileWidth];
    const int firstRow = blockIdx.x % tileCount(height) * kTileWidth;
    const int firstColumn = blockIdx.x / tileCount(height) * kTileWidth;
    const int x = threadIdx.x;

    // The loops are unrolled, so that `loaded` stays in registers.
    float loaded[kFloatsPerThread];
#pragma unroll
    for (int i = 0; i < kFloatsPerThread; ++i) {
        const int row = firstRow + threadIdx.y + i * kBlockRows;
        const int column = firstColumn + x;
        loaded[i] = row < height && column < width ? in[(size_t)row * width + column] : 0.0f;
    }
#pragma unroll
    for (int i = 0; i < kFloatsPerThread; ++i) {
        const int y = threadIdx.y + i * kBlockRows;
        tile[y][swizzled(y, x)] = loaded[i];
    }
    // A thread stores floats that other threads have loaded.
    __syncthreads();

#pragma unroll
    for (int i = 0; i < kFloatsPerThread; ++i) {
        const int y = threadIdx.y + i * kBlockRows;
        const int outRow = firstColumn + y;
        const int outColumn = firstRow + x;
        if (outRow < width && outColumn < height) {
            out[(size_t)outRow * height + outColumn] = tile[x][swizzled(x, y)];
        }
    }
}

#ifndef ABOVE_RUNG_6
void launchTranspose(const float* in, float* out, int height, int width) {
    const int blockCount = tileCount(height) * tileCount(width);
    transposeKernel<<<blockCount, dim3(kTileWidth, kBlockRows)>>>(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
#endif
