// Lab 7, a fixed radius: the compiler makes a kernel for each radius, and writes its loops out.
//
// No instruction is then spent on counting or on an address. Each weight's place is known, so it
// can be an operand of the multiply-add itself, and a term is just one read of the tile and that.
#include "convolution.h"

constexpr int kMaxSide = 15;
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

template <int kRadius>
__global__ void convolutionKernel(const float* image, float* out, int height, int width) {
    __shared__ float tile[kTileHeight + 2 * kRadius][kTileWidth + 2 * kRadius];
    const int firstRow = blockIdx.x / tileCount(width, kTileWidth) * kTileHeight;
    const int firstColumn = blockIdx.x % tileCount(width, kTileWidth) * kTileWidth;

    for (int y = threadIdx.y; y < kTileHeight + 2 * kRadius; y += kTileHeight) {
        for (int x = threadIdx.x; x < kTileWidth + 2 * kRadius; x += kTileWidth) {
            tile[y][x] = pixelOrZero(image, height, width, firstRow - kRadius + y,
                                     firstColumn - kRadius + x);
        }
    }
    // Each thread reads pixels that its neighbours have loaded.
    __syncthreads();

    const int row = firstRow + threadIdx.y;
    const int column = firstColumn + threadIdx.x;
    if (row < height && column < width) {
        constexpr int kSide = 2 * kRadius + 1;
        float sum = 0.0f;
#pragma unroll
        for (int i = 0; i < kSide; ++i) {
#pragma unroll
            for (int j = 0; j < kSide; ++j) {
                sum += weights[i * kSide + j] * tile[threadIdx.y + i][threadIdx.x + j];
            }
        }
        out[(size_t)row * width + column] = sum;
    }
}

template <int kRadius>
void launchFor(const float* image, const float* filter, float* out, int height, int width) {
    constexpr int kSide = 2 * kRadius + 1;
    CUDA_CHECK(cudaMemcpyToSymbolAsync(weights, filter, sizeof(float) * kSide * kSide, 0,
                                       cudaMemcpyDeviceToDevice));
    const int blockCount = tileCount(height, kTileHeight) * tileCount(width, kTileWidth);
    const dim3 block(kTileWidth, kTileHeight);
    convolutionKernel<kRadius><<<blockCount, block>>>(image, out, height, width);
}

void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    using Launch = void (*)(const float*, const float*, float*, int, int);
    const Launch byRadius[] = {launchFor<0>, launchFor<1>, launchFor<2>, launchFor<3>,
                               launchFor<4>, launchFor<5>, launchFor<6>, launchFor<7>};
    byRadius[radius](image, filter, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
