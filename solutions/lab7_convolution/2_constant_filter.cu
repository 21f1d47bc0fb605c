// Lab 7, constant memory: the filter is copied there, which halves the loads from global memory.
//
// All the lanes of a warp want the same weight at the same time, and the constant cache broadcasts
// it.
#include "convolution.h"

constexpr int kMaxRadius = 7;
constexpr int kMaxSide = 2 * kMaxRadius + 1;
constexpr int kTileWidth = 32;
constexpr int kTileHeight = 16;

__constant__ float weights[kMaxSide * kMaxSide];

__host__ __device__ int tileCount(int size, int tileSize) {
    return (size - 1) / tileSize + 1;
}

__device__ float pixelOrZero(const float* image, int height, int width, int row, int column) {
    const bool isInside = row >= 0 && row < height && column >= 0 && column < width;
    return isInside ? image[(size_t)row * width + column] : 0.0f;
}

__global__ void convolutionKernel(const float* image, float* out, int height, int width,
                                  int radius) {
    const int row = blockIdx.x / tileCount(width, kTileWidth) * kTileHeight + threadIdx.y;
    const int column = blockIdx.x % tileCount(width, kTileWidth) * kTileWidth + threadIdx.x;
    if (row < height && column < width) {
        const int side = 2 * radius + 1;
        float sum = 0.0f;
        for (int i = 0; i < side; ++i) {
            for (int j = 0; j < side; ++j) {
                sum += weights[i * side + j] *
                       pixelOrZero(image, height, width, row - radius + i, column - radius + j);
            }
        }
        out[(size_t)row * width + column] = sum;
    }
}

void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    const int side = 2 * radius + 1;
    CUDA_CHECK(cudaMemcpyToSymbolAsync(weights, filter, sizeof(float) * side * side, 0,
                                       cudaMemcpyDeviceToDevice));
    const int blockCount = tileCount(height, kTileHeight) * tileCount(width, kTileWidth);
    const dim3 block(kTileWidth, kTileHeight);
    convolutionKernel<<<blockCount, block>>>(image, out, height, width, radius);
    CUDA_CHECK(cudaGetLastError());
}
