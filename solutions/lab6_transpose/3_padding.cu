// Lab 6, padding: each row of the tile gets one unused float.
//
// The floats of a column are then 33 words apart, so each is one bank further on than the last.
#include "transpose.h"

constexpr int kTileWidth = 32;
constexpr int kBlockRows = 8;

__host__ __device__ int tileCount(int size) {
    return (size - 1) / kTileWidth + 1;
}

__global__ void transposeKernel(const float* in, float* out, int height, int width) {
    __shared__ float tile[kTileWidth][kTileWidth + 1];
    const int firstRow = blockIdx.x / tileCount(width) * kTileWidth;
    const int firstColumn = blockIdx.x % tileCount(width) * kTileWidth;

    for (int y = threadIdx.y; y < kTileWidth; y += kBlockRows) {
        const int row = firstRow + y;
        const int column = firstColumn + threadIdx.x;
        if (row < height && column < width) {
            tile[y][threadIdx.x] = in[(size_t)row * width + column];
        }
    }
    // A thread stores floats that other threads have loaded.
    __syncthreads();

    for (int y = threadIdx.y; y < kTileWidth; y += kBlockRows) {
        const int outRow = firstColumn + y;
        const int outColumn = firstRow + threadIdx.x;
        if (outRow < width && outColumn < height) {
            out[(size_t)outRow * height + outColumn] = tile[threadIdx.x][y];
        }
    }
}

void launchTranspose(const float* in, float* out, int height, int width) {
    const int blockCount = tileCount(height) * tileCount(width);
    transposeKernel<<<blockCount, dim3(kTileWidth, kBlockRows)>>>(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
