// Lab 6, whole sectors: the tiles' edges follow the sectors of `out`, wherever its rows start.
//
// If `height` is no multiple of 8, a row of `out` starts in the middle of a sector, and so does
// each tile's piece of it. Two blocks then write a part of that sector each, which costs far more
// than writing it once. So each row's piece is moved back by up to 7 floats, to the start of its
// sector.
//
// With a height of 1,001, row 3 of `out` starts at float 3,003, which is 3 into a sector. Its
// pieces are the columns -3 to 60, 61 to 124 and so on, of which the first three do not exist. Rows
// move by different amounts, so the block loads 8 more rows of `in`, which other blocks load too.
#define ABOVE_RUNG_7
#include "7_wide_accesses.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kSectorFloats = 8;
constexpr int kLoadsPerThread = (kSectorFloats + kTileWidth) / kBlockRows;

// A piece that is moved back leaves up to 7 floats at the end of its row, for one more tile.
__host__ __device__ int shiftedTileCount(int height) {
    return ((unsigned)height + kSectorFloats - 2) / kTileWidth + 1;
}

__global__ void wholeSectorsKernel(const float* in, float* out, int height, int width) {
    __shared__ float tile[kSectorFloats + kTileWidth][kTileWidth];
    // A row above the matrix wraps round to a huge unsigned number, so one comparison finds it.
    const unsigned topRow = blockIdx.x % shiftedTileCount(height) * kTileWidth - kSectorFloats;
    const int firstColumn = blockIdx.x / shiftedTileCount(height) * kTileWidth;
    const int x = threadIdx.x;

    float loaded[kLoadsPerThread];
#pragma unroll
    for (int i = 0; i < kLoadsPerThread; ++i) {
        const unsigned row = topRow + threadIdx.y + i * kBlockRows;
        const int column = firstColumn + x;
        loaded[i] =
            row < (unsigned)height && column < width ? in[(size_t)row * width + column] : 0.0f;
    }
#pragma unroll
    for (int i = 0; i < kLoadsPerThread; ++i) {
        const int y = threadIdx.y + i * kBlockRows;
        tile[y][swizzled(y, x)] = loaded[i];
    }
    // A thread stores floats that other threads have loaded.
    __syncthreads();

#pragma unroll
    for (int i = 0; i < kFloatsPerThread; ++i) {
        const int y = threadIdx.y + i * kBlockRows;
        const int outRow = firstColumn + y;
        const size_t rowStart = (size_t)outRow * height;
        const int rowInTile = kSectorFloats - (int)(rowStart % kSectorFloats) + x;
        const unsigned outColumn = topRow + rowInTile;
        if (outRow < width && outColumn < (unsigned)height) {
            out[rowStart + outColumn] = tile[rowInTile][swizzled(rowInTile, y)];
        }
    }
}

// A block whose tile holds whole rows of `out` shares almost no sector, and needs no shift.
void launchTiles(const float* in, float* out, int height, int width) {
    if (height % kSectorFloats == 0 || height <= kTileWidth) {
        launchWideOrPlain(in, out, height, width);
    } else {
        const int blockCount = shiftedTileCount(height) * tileCount(width);
        wholeSectorsKernel<<<blockCount, dim3(kTileWidth, kBlockRows)>>>(in, out, height, width);
    }
}

#ifndef ABOVE_RUNG_8
void launchTranspose(const float* in, float* out, int height, int width) {
    launchTiles(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
#endif
