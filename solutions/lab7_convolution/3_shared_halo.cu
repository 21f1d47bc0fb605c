// Lab 7, a tile with a halo: a block loads its pixels, and those round them, into shared memory.
//
// The image's edges are then tested once for each pixel that is loaded, and not for each term.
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
    __shared__ float tile[kTileHeight + 2 * kMaxRadius][kTileWidth + 2 * kMaxRadius];
    const int firstRow = blockIdx.x / tileCount(width, kTileWidth) * kTileHeight;
    const int firstColumn = blockIdx.x % tileCount(width, kTileWidth) * kTileWidth;

    for (int y = threadIdx.y; y < kTileHeight + 2 * radius; y += kTileHeight) {
        for (int x = threadIdx.x; x < kTileWidth + 2 * radius; x += kTileWidth) {
            tile[y][x] =
                pixelOrZero(image, height, width, firstRow - radius + y, firstColumn - radius + x);
        }
    }
    // Each thread reads pixels that its neighbours have loaded.
    __syncthreads();

    const int row = firstRow + threadIdx.y;
    const int column = firstColumn + threadIdx.x;
    if (row < height && column < width) {
        const int side = 2 * radius + 1;
        float sum = 0.0f;
        for (int i = 0; i < side; ++i) {
            for (int j = 0; j < side; ++j) {
                sum += weights[i * side + j] * tile[threadIdx.y + i][threadIdx.x + j];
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
