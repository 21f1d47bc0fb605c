// Rung 5's tiles in shared memory, which every later rung keeps.
//
// A tile is cut into panels 64 halves wide, so that a row of a panel fills the 32 banks once. The
// same chunk of 8 rows, which ldmatrix reads together, would then lie in the same 4 banks. A
// swizzle keeps chunk c of row r in place c ^ (r % 8) instead, and so spreads them over all 32.
#pragma once

#include "fragments.cuh"

constexpr int kPanel = 64;  // halves in a row of a panel, and the terms that a step takes

template <int kHeight, int kWidth>
struct Tiles {
    static constexpr int kPanels = (kWidth - 1) / kPanel + 1;

    __half a[kHeight][kPanel];
    __half b[kPanels][kPanel][kPanel];  // by panel, term and column
};

// Where a row of a panel keeps the chunk that starts at this column.
__device__ inline int swizzle(int row, int column) {
    return column ^ (row % 8 * kChunk);
}

template <int kHeight, int kWidth>
__device__ __half* chunkOfA(Tiles<kHeight, kWidth>& tiles, int row, int term) {
    return &tiles.a[row][swizzle(row, term)];
}

template <int kHeight, int kWidth>
__device__ __half* chunkOfB(Tiles<kHeight, kWidth>& tiles, int term, int column) {
    return &tiles.b[column / kPanel][term][swizzle(term, column % kPanel)];
}

// A warp's part of a step: all its terms, for the fragments that start at `top` and `left` of the
// block's tile. Each fragment that it reads serves a whole row or column of its sums.
template <int kDown, int kAcross, int kHeight, int kWidth>
__device__ void multiplyTiles(float (&sums)[kDown][kAcross][8], Tiles<kHeight, kWidth>& tiles,
                              int top, int left) {
    const int laneRow = threadIdx.x % kFragment;
    const int laneColumn = threadIdx.x % kWarpSize / kFragment * kChunk;
#pragma unroll
    for (int k = 0; k < kPanel; k += kFragment) {
        unsigned a[kDown][4];
        unsigned b[kAcross][4];
#pragma unroll
        for (int i = 0; i < kDown; ++i) {
            loadFragmentOfA(a[i], chunkOfA(tiles, top + i * kFragment + laneRow, k + laneColumn));
        }
#pragma unroll
        for (int j = 0; j < kAcross; ++j) {
            loadFragmentOfB(b[j], chunkOfB(tiles, k + laneRow, left + j * kFragment + laneColumn));
        }
#pragma unroll
        for (int i = 0; i < kDown; ++i) {
#pragma unroll
            for (int j = 0; j < kAcross; ++j) {
                multiplyFragments(sums[i][j], a[i], b[j]);
            }
        }
    }
}
