// Lab 7, patches: a thread computes 4 pixels side by side as well as several down, with float4s.
//
// A strip reuses a pixel only down a column. A patch reuses it along the row too, and every copy,
// read and store moves four floats. At radius 3 a thread reads 30 float4s for 784 multiply-adds.
// Each weight is used all over the patch, so it is an operand of the multiply-add itself: from
// registers if the filter is small, and otherwise from constant memory.
#define ABOVE_RUNG_7
#include "7_one_launch.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kPatchesAcross = 32;  // The block has a thread for each patch.
constexpr int kPatchesDown = 8;
constexpr int kLargestRadiusInRegisters = 3;

__constant__ float largeFilter[15 * 15];

// The loops are written out in full. For the largest filters, higher patches make too much code.
__host__ __device__ constexpr int patchHeight(int radius) {
    return radius <= 5 ? 4 : 2;
}

// `width` is a multiple of 4, so a float4 is wholly inside the image or wholly outside.
template <int kRadius>
__global__ void patchesKernel(const float* image, const float* filter, float* out, int height,
                              int width) {
    constexpr int kSide = 2 * kRadius + 1;
    constexpr int kHigh = patchHeight(kRadius);
    constexpr int kHalo = (kRadius + 3) / 4;  // on each side, rounded up to whole float4s
    constexpr int kRows = kPatchesDown * kHigh + 2 * kRadius;
    constexpr int kColumns = kPatchesAcross + 2 * kHalo;
    __shared__ float4 tile[kRows][kColumns];
    const int tilesAcross = tileCount(width, 4 * kPatchesAcross);
    const int firstRow = blockIdx.x / tilesAcross * kPatchesDown * kHigh;
    const int firstColumn = blockIdx.x % tilesAcross * 4 * kPatchesAcross;

#pragma unroll
    for (int first = 0; first < kRows * kColumns; first += kPatchesAcross * kPatchesDown) {
        const int i = first + threadIdx.y * kPatchesAcross + threadIdx.x;
        const int y = i / kColumns;
        const int x = i % kColumns;
        if (y < kRows) {
            copyPixel(&tile[y][x], image, height, width, firstRow - kRadius + y,
                      firstColumn + 4 * (x - kHalo));
        }
    }
    // These loads are on their way together with the tile.
    float weights[kSide * kSide];
#pragma unroll
    for (int i = 0; i < kSide * kSide; ++i) {
        weights[i] = kRadius <= kLargestRadiusInRegisters ? filter[i] : largeFilter[i];
    }
    awaitCopies();

    float sums[kHigh][4] = {};
#pragma unroll
    for (int y = 0; y < kHigh + 2 * kRadius; ++y) {
        float4 line[1 + 2 * kHalo];
#pragma unroll
        for (int x = 0; x <= 2 * kHalo; ++x) {
            line[x] = tile[threadIdx.y * kHigh + y][threadIdx.x + x];
        }
        const float* pixels = (const float*)line + 4 * kHalo - kRadius;
#pragma unroll
        for (int k = 0; k < kSide * kSide; ++k) {
            const int i = k / kSide;
            const int j = k % kSide;
            if (y - i >= 0 && y - i < kHigh) {
                sums[y - i][0] += weights[k] * pixels[j];
                sums[y - i][1] += weights[k] * pixels[j + 1];
                sums[y - i][2] += weights[k] * pixels[j + 2];
                sums[y - i][3] += weights[k] * pixels[j + 3];
            }
        }
    }

    const int column = firstColumn + 4 * threadIdx.x;
#pragma unroll
    for (int y = 0; y < kHigh; ++y) {
        const int row = firstRow + threadIdx.y * kHigh + y;
        if (row < height && column < width) {
            *(float4*)&out[(size_t)row * width + column] =
                make_float4(sums[y][0], sums[y][1], sums[y][2], sums[y][3]);
        }
    }
}

// Up to radius 1, strips are memory-bound already. A float4 must start at a multiple of 16 bytes.
template <int kRadius>
void launchPatchesOrStrips(const float* image, const float* filter, float* out, int height,
                           int width) {
    if constexpr (kRadius > 1) {
        if (width % 4 == 0 && (size_t)image % 16 == 0 && (size_t)out % 16 == 0) {
            constexpr int kSide = 2 * kRadius + 1;
            if (kRadius > kLargestRadiusInRegisters) {
                CUDA_CHECK(cudaMemcpyToSymbolAsync(largeFilter, filter,
                                                   sizeof(float) * kSide * kSide, 0,
                                                   cudaMemcpyDeviceToDevice));
            }
            const int blockCount = tileCount(height, kPatchesDown * patchHeight(kRadius)) *
                                   tileCount(width, 4 * kPatchesAcross);
            const dim3 block(kPatchesAcross, kPatchesDown);
            patchesKernel<kRadius><<<blockCount, block>>>(image, filter, out, height, width);
            return;
        }
    }
    launchStrips<kRadius>(image, filter, out, height, width);
}

#ifndef ABOVE_RUNG_8
void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    const Launch byRadius[] = {launchPatchesOrStrips<0>, launchPatchesOrStrips<1>,
                               launchPatchesOrStrips<2>, launchPatchesOrStrips<3>,
                               launchPatchesOrStrips<4>, launchPatchesOrStrips<5>,
                               launchPatchesOrStrips<6>, launchPatchesOrStrips<7>};
    byRadius[radius](image, filter, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
#endif
