// Lab 7, register reuse: a thread computes a strip of 16 pixels, one below the other.
//
// Giving a thread several outputs is called thread coarsening. Their neighbourhoods overlap, so a
// pixel that is read from the tile once serves up to 2 * radius + 1 of the thread's sums. At radius
// 3, a column of the filter takes 22 reads for 112 multiply-adds, where it took a read for each.
// Neighbouring lanes still have neighbouring columns, so no access has a conflict.
#include "convolution.h"

constexpr int kMaxSide = 15;

// A block is kTileWidth by kBlockRows threads, and each has a strip of kStrip pixels.
constexpr int kTileWidth = 64;
constexpr int kBlockRows = 4;
constexpr int kStrip = 16;
constexpr int kTileHeight = kBlockRows * kStrip;

__constant__ float weights[kMaxSide * kMaxSide];

__host__ __device__ int tileCount(int size, int tileSize) {
    return (size - 1) / tileSize + 1;
}

__device__ void copyPixel(float* to, const float* image, int height, int width, int row,
                          int column) {
    const bool isInside = row >= 0 && row < height && column >= 0 && column < width;
    *to = isInside ? image[(size_t)row * width + column] : 0.0f;
}

template <int kRadius>
__global__ void stripsKernel(const float* image, float* out, int height, int width) {
    constexpr int kSide = 2 * kRadius + 1;
    constexpr int kRows = kTileHeight + 2 * kRadius;
    __shared__ float tile[kRows][kTileWidth + 2 * kRadius];
    const int firstRow = blockIdx.x / tileCount(width, kTileWidth) * kTileHeight;
    const int firstColumn = blockIdx.x % tileCount(width, kTileWidth) * kTileWidth;
    const int column = firstColumn + threadIdx.x;
    const int thread = threadIdx.y * kTileWidth + threadIdx.x;

    // Each thread loads down its own column. Then all share the halo on the left and on the right.
#pragma unroll
    for (int top = 0; top < kRows; top += kBlockRows) {
        const int y = top + threadIdx.y;
        if (top + kBlockRows <= kRows || y < kRows) {
            copyPixel(&tile[y][kRadius + threadIdx.x], image, height, width, firstRow - kRadius + y,
                      column);
        }
    }
    if constexpr (kRadius > 0) {
        for (int i = thread; i < kRows * 2 * kRadius; i += kTileWidth * kBlockRows) {
            const int y = i / (2 * kRadius);
            const int inHalo = i % (2 * kRadius);
            const int x = inHalo < kRadius ? inHalo : kTileWidth + inHalo;
            copyPixel(&tile[y][x], image, height, width, firstRow - kRadius + y,
                      firstColumn - kRadius + x);
        }
    }
    // Each thread reads pixels that its neighbours have loaded.
    __syncthreads();

    // The inner loops are written out, so that `sums` stays in registers and the `if` disappears.
    // For a large filter the outer one is left as a loop, which keeps the code small.
    float sums[kStrip] = {};
    constexpr int kUnrolled = kRadius <= 2 ? kSide : 1;
#pragma unroll kUnrolled
    for (int j = 0; j < kSide; ++j) {
#pragma unroll
        for (int y = 0; y < kStrip + 2 * kRadius; ++y) {
            const float pixel = tile[threadIdx.y * kStrip + y][threadIdx.x + j];
#pragma unroll
            for (int i = 0; i < kSide; ++i) {
                if (y - i >= 0 && y - i < kStrip) {
                    sums[y - i] += weights[i * kSide + j] * pixel;
                }
            }
        }
    }

#pragma unroll
    for (int y = 0; y < kStrip; ++y) {
        const int row = firstRow + threadIdx.y * kStrip + y;
        if (row < height && column < width) {
            out[(size_t)row * width + column] = sums[y];
        }
    }
}

template <int kRadius>
void launchFor(const float* image, const float* filter, float* out, int height, int width) {
    constexpr int kSide = 2 * kRadius + 1;
    CUDA_CHECK(cudaMemcpyToSymbolAsync(weights, filter, sizeof(float) * kSide * kSide, 0,
                                       cudaMemcpyDeviceToDevice));
    const int blockCount = tileCount(height, kTileHeight) * tileCount(width, kTileWidth);
    const dim3 block(kTileWidth, kBlockRows);
    stripsKernel<kRadius><<<blockCount, block>>>(image, out, height, width);
}

void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    using Launch = void (*)(const float*, const float*, float*, int, int);
    const Launch byRadius[] = {launchFor<0>, launchFor<1>, launchFor<2>, launchFor<3>,
                               launchFor<4>, launchFor<5>, launchFor<6>, launchFor<7>};
    byRadius[radius](image, filter, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
