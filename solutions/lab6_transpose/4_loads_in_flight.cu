// Lab 6, more loads in flight: each thread asks for all of its 8 floats before it uses the first.
//
// A load stalls its thread only when the value is needed. So a thread that stores each float in the
// tile before it asks for the next pays the latency of global memory again and again. Here it pays
// once. The tile is 64 by 64, which gives a thread more floats to ask for.
#include "transpose.h"

constexpr int kTileWidth = 64;
constexpr int kBlockRows = 8;
constexpr int kFloatsPerThread = kTileWidth / kBlockRows;

__host__ __device__ int tileCount(int size) {
    return (size - 1) / kTileWidth + 1;
}

__global__ void transposeKernel(const float* in, float* out, int height, int width) {
    __shared__ float tile[kTileWidth][kTileWidth + 1];
    const int firstRow = blockIdx.x / tileCount(width) * kTileWidth;
    const int firstColumn = blockIdx.x % tileCount(width) * kTileWidth;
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
        tile[y][x] = loaded[i];
    }
    // A thread stores floats that other threads have loaded.
    __syncthreads();

#pragma unroll
    for (int i = 0; i < kFloatsPerThread; ++i) {
        const int y = threadIdx.y + i * kBlockRows;
        const int outRow = firstColumn + y;
        const int outColumn = firstRow + x;
        if (outRow < width && outColumn < height) {
            out[(size_t)outRow * height + outColumn] = tile[x][y];
        }
    }
}

void launchTranspose(const float* in, float* out, int height, int width) {
    const int blockCount = tileCount(height) * tileCount(width);
    transposeKernel<<<blockCount, dim3(kTileWidth, kBlockRows)>>>(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
