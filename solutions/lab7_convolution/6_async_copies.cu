// Lab 7, asynchronous copies: pixels go from global memory straight into the tile.
//
// A plain copy goes through a register, and its store waits for its load. A thread here starts all
// of its 20 or so copies and waits once, so their latencies overlap. A GPU before capability 8.0
// has no such instruction, and keeps the plain copies.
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
