// Lab 6, vectorised accesses: every load and store moves a float4, in shared memory too.
//
// A float4 lies along a row, so a transpose must break it up. A thread loads a patch of 4 by 4 as
// four float4s and transposes it in registers, which costs nothing: it only names them differently.
// The tile then holds rows of `out`, and only whole float4s change hands.
//
// A thread's patch goes to four rows of the tile, so neighbouring lanes store 4 rows apart. Padding
// would have to keep rows aligned to 16 bytes, and four such rows reach only every other half of
// the banks. The swizzle has no such limit.
#define ABOVE_RUNG_6
#include "6_swizzle.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kPatches =
    kTileWidth / 4;  // along a side of the tile; the block has a thread for each

// Shared memory serves float4s to 8 lanes at a time, and 8 neighbouring float4s fill the 32 banks.
__device__ int swizzledFloat4(int row, int float4InRow) {
    return float4InRow ^ (row / 4 % 8);
}

// Both sizes are multiples of 4, so a patch is wholly inside the matrix or wholly outside.
__global__ void wideKernel(const float* in, float* out, int height, int width) {
    __shared__ float4 tile[kTileWidth][kPatches];
    const int firstRow = blockIdx.x % tileCount(height) * kTileWidth;
    const int firstColumn = blockIdx.x / tileCount(height) * kTileWidth;
    const int x = threadIdx.x;

    const int row = firstRow + 4 * threadIdx.y;
    const int column = firstColumn + 4 * x;
    if (row < height && column < width) {
        const float* corner = &in[(size_t)row * width + column];
        const float4 a = *(const float4*)corner;
        const float4 b = *(const float4*)(corner + width);
        const float4 c = *(const float4*)(corner + 2 * (size_t)width);
        const float4 d = *(const float4*)(corner + 3 * (size_t)width);
        const int place = swizzledFloat4(4 * x, threadIdx.y);
        tile[4 * x + 0][place] = make_float4(a.x, b.x, c.x, d.x);
        tile[4 * x + 1][place] = make_float4(a.y, b.y, c.y, d.y);
        tile[4 * x + 2][place] = make_float4(a.z, b.z, c.z, d.z);
        tile[4 * x + 3][place] = make_float4(a.w, b.w, c.w, d.w);
    }
    // A thread stores float4s that other threads have made.
    __syncthreads();

#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const int y = threadIdx.y + i * kPatches;
        const int outRow = firstColumn + y;
        const int outColumn = firstRow + 4 * x;
        if (outRow < width && outColumn < height) {
            *(float4*)&out[(size_t)outRow * height + outColumn] = tile[y][swizzledFloat4(y, x)];
        }
    }
}

// A float4 must start at a multiple of 16 bytes, and so then must every row of both matrices.
void launchWideOrPlain(const float* in, float* out, int height, int width) {
    const int blockCount = tileCount(height) * tileCount(width);
    if (height % 4 == 0 && width % 4 == 0 && (size_t)in % 16 == 0 && (size_t)out % 16 == 0) {
        wideKernel<<<blockCount, dim3(kPatches, kPatches)>>>(in, out, height, width);
    } else {
        transposeKernel<<<blockCount, dim3(kTileWidth, kBlockRows)>>>(in, out, height, width);
    }
}

#ifndef ABOVE_RUNG_7
void launchTranspose(const float* in, float* out, int height, int width) {
    launchWideOrPlain(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
#endif
