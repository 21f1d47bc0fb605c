// Lab 7, one launch: each block copies the filter into shared memory itself.
//
// The copy to constant memory is a step of its own on the device, and takes about as long as a
// small image does. Shared memory broadcasts too. The filter is kept there by columns, so that a
// read of 16 bytes brings four weights. The tile's shape becomes a parameter, for the rungs above.
#include "convolution.h"

__host__ __device__ int tileCount(int size, int tileSize) {
    return (size - 1) / tileSize + 1;
}

// T is float, or float4 for four pixels at once.
template <typename T>
__device__ void copyPixel(T* to, const float* image, int height, int width, int row, int column) {
    // As an unsigned, a negative number is huge, so one comparison tests both edges.
    const bool isInside = (unsigned)row < (unsigned)height && (unsigned)column < (unsigned)width;
    const float* from = &image[isInside ? (size_t)row * width + column : 0];
#if __CUDA_ARCH__ >= 800
    // The last operand says how many bytes to read. The rest become zeros, which spares a branch.
    const unsigned address = __cvta_generic_to_shared(to);
    const int bytes = isInside ? sizeof(T) : 0;
    if (sizeof(T) == sizeof(float4)) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                     "r"(bytes)
                     : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(address), "l"(from),
                     "r"(bytes)
                     : "memory");
    }
#else
    *to = isInside ? *(const T*)from : T{};
#endif
}

// A thread can wait only for its own copies, and it reads pixels that its neighbours have copied.
__device__ void awaitCopies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

// A block is kTileWidth by kBlockRows threads, and each has a strip of kStrip pixels.
template <int kRadius, int kTileWidth, int kBlockRows, int kStrip>
__global__ void stripsKernel(const float* image, const float* filter, float* out, int height,
                             int width) {
    constexpr int kSide = 2 * kRadius + 1;
    constexpr int kTileHeight = kBlockRows * kStrip;
    constexpr int kRows = kTileHeight + 2 * kRadius;
    __shared__ float tile[kRows][kTileWidth + 2 * kRadius];
    __shared__ __align__(16) float weights[kSide][(kSide + 3) / 4 * 4];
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
    for (int i = thread; i < kSide * kSide; i += kTileWidth * kBlockRows) {
        copyPixel(&weights[i % kSide][i / kSide], filter, kSide, kSide, i / kSide, i % kSide);
    }
    awaitCopies();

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
                    sums[y - i] += weights[j][i] * pixel;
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

// A small filter leaves the kernel memory-bound, and there a wider tile splits fewer sectors.
template <int kRadius, int kTileWidth = (kRadius <= 1 ? 128 : 64),
          int kBlockRows = 256 / kTileWidth, int kStrip = (kRadius <= 1 ? 8 : 16)>
void launchStrips(const float* image, const float* filter, float* out, int height, int width) {
    const int blockCount = tileCount(height, kBlockRows * kStrip) * tileCount(width, kTileWidth);
    stripsKernel<kRadius, kTileWidth, kBlockRows, kStrip>
        <<<blockCount, dim3(kTileWidth, kBlockRows)>>>(image, filter, out, height, width);
}

using Launch = void (*)(const float*, const float*, float*, int, int);

#ifndef ABOVE_RUNG_7
void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    const Launch byRadius[] = {launchStrips<0>, launchStrips<1>, launchStrips<2>, launchStrips<3>,
                               launchStrips<4>, launchStrips<5>, launchStrips<6>, launchStrips<7>};
    byRadius[radius](image, filter, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
#endif
