// Matrices whose rows all start at a multiple of 16 bytes, for rungs 3 and up.
//
// Every fast way to fetch a tile moves chunks of 16 bytes, or 8 halves, from such addresses. If a
// matrix's width is no multiple of 8, most of its rows start elsewhere. So it is first copied to
// scratch memory, with zeros after each row. The copy reads each element once, and a large multiply
// then uses it thousands of times.
#pragma once

#include "half_multiply.h"
#include "runtime/scratch.h"

constexpr int kWarpSize = 32;
constexpr int kFragment = 16;  // the side of a fragment
constexpr int kChunk = 8;      // halves in 16 bytes

struct Matrix {
    const __half* elements;
    int height;
    int width;
    size_t pitch;  // from the start of one row to that of the next, in elements
};

struct Output {
    float* elements;
    int height;
    int width;
};

__host__ __device__ inline int tileCount(int size, int tileSize) {
    return (size - 1) / tileSize + 1;
}

__host__ __device__ inline bool rowsAreAligned(Matrix matrix) {
    return matrix.pitch % kChunk == 0 && (size_t)matrix.elements % sizeof(uint4) == 0;
}

// Of aligned rows: the chunk that starts at this row and column, or zeros if that is outside.
__device__ inline uint4 loadChunk(Matrix matrix, int row, int column) {
    const bool inside = row < matrix.height && column < matrix.width;
    return inside ? *(const uint4*)&matrix.elements[row * matrix.pitch + column] : uint4{};
}

// Writes one chunk of the copy.
__device__ inline void padChunk(Matrix from, uint4* to, int chunksInRow, size_t chunk) {
    const size_t row = chunk / chunksInRow;
    const int column = chunk % chunksInRow * kChunk;
    if (row >= from.height) {
        return;
    }
    if (rowsAreAligned(from)) {
        to[chunk] = loadChunk(from, row, column);
        return;
    }
    const __half* first = &from.elements[row * from.pitch];
    __align__(16) __half values[kChunk];
#pragma unroll
    for (int i = 0; i < kChunk; ++i) {
        values[i] = i < from.width - column ? first[column + i] : __half(0.0f);
    }
    to[chunk] = *(const uint4*)values;
}

__global__ void padRowsKernel(Matrix from, uint4* to, int chunksInRow) {
    padChunk(from, to, chunksInRow, (size_t)blockIdx.x * blockDim.x + threadIdx.x);
}

// Long rows are padded to whole cache lines, so that a row of a tile does not straddle two.
inline size_t paddedPitch(int width) {
    constexpr int kLine = 64;
    const int unit = width > 4 * kLine ? kLine : kChunk;
    return (size_t)tileCount(width, unit) * unit;
}

// A copy in scratch memory, which releaseRows frees.
inline Matrix padRows(Matrix given) {
    constexpr int kThreads = 256;
    const size_t pitch = paddedPitch(given.width);
    const size_t chunks = given.height * pitch / kChunk;
    uint4* copy = allocateScratch<uint4>(chunks);
    padRowsKernel<<<(chunks - 1) / kThreads + 1, kThreads>>>(given, copy, pitch / kChunk);
    CUDA_CHECK(cudaGetLastError());
    return {(const __half*)copy, given.height, given.width, pitch};
}

// The matrix itself if its rows are aligned, and otherwise a copy.
inline Matrix alignRows(const __half* elements, int height, int width) {
    const Matrix given = {elements, height, width, (size_t)width};
    return rowsAreAligned(given) ? given : padRows(given);
}

inline void releaseRows(Matrix aligned, const __half* given) {
    if (aligned.elements != given) {
        freeScratch((void*)aligned.elements);
    }
}
