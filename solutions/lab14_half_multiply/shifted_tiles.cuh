// Tiles of a matrix whose rows start anywhere, fetched in aligned chunks, for rung 11.
//
// A row of a tile that starts 3 halves past an aligned address lies across one more chunk than it
// would fill. Those chunks are copied to shared memory as they are, and then moved left by 3:
//
//     as copied   | . . . a b c d e | f g h i j k l m | n o p . . . . . |
//     shifted     | a b c d e f g h | i j k l m n o p |
//
// The room for the extra chunk is also the padding that keeps ldmatrix free of bank conflicts.
#pragma once

#include "fragments.cuh"

constexpr int kShiftWarps = 8;
constexpr int kShiftBlockSize = kShiftWarps * kWarpSize;

// Starts to copy the first few halves of an aligned chunk, with zeros in place of the rest. The L2
// cache is asked for the whole line, which a neighbouring tile will want.
template <bool kThroughL1>
__device__ void startPartOfChunk(__half* to, const __half* from, int halves) {
#if __CUDA_ARCH__ >= 800
    if (kThroughL1) {
        asm volatile(
            "cp.async.ca.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(sharedAddress(to)),
            "l"(from), "r"(halves * 2)
            : "memory");
    } else {
        asm volatile(
            "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(sharedAddress(to)),
            "l"(from), "r"(halves * 2)
            : "memory");
    }
#endif
}

// Of the 16 halves in two chunks, the 8 that start at number `shift`.
__device__ inline uint4 shiftChunks(uint4 low, uint4 high, int shift) {
    unsigned words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    // An index that is not a constant would put the array in local memory. So the words move by 4
    // halves or by none, then by 2, and then by 1.
#pragma unroll
    for (int i = 0; i < 6; ++i) {
        words[i] = (shift & 4) != 0 ? words[i + 2] : words[i];
    }
#pragma unroll
    for (int i = 0; i < 5; ++i) {
        words[i] = (shift & 2) != 0 ? words[i + 1] : words[i];
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        words[i] = __funnelshift_r(words[i], words[i + 1], shift % 2 * 16);
    }
    return {words[0], words[1], words[2], words[3]};
}

// How many halves past an aligned address this one is.
__device__ inline int shiftOf(const __half* element) {
    return (size_t)element / sizeof(__half) % kChunk;
}

__device__ inline const __half* endOf(Matrix matrix) {
    return &matrix.elements[matrix.height * matrix.pitch];
}

// The tail of a matrix is the up to 7 halves after its last whole chunk. That chunk reaches beyond
// the buffer, so it is never copied. Thread 0 loads the last half, thread 1 the one before, and so
// on.
__device__ inline bool hasPartOfTail(Matrix matrix) {
    return threadIdx.x < shiftOf(endOf(matrix)) && threadIdx.x < matrix.height * matrix.pitch;
}

__device__ inline __half loadTail(Matrix matrix) {
    return hasPartOfTail(matrix) ? *(endOf(matrix) - 1 - threadIdx.x) : __half(0.0f);
}

constexpr int powerOfTwoFrom(int least) {
    return least <= 1 ? 1 : 2 * powerOfTwoFrom((least + 1) / 2);
}

// A thread looks after one chunk in every few rows, and all the chunks of a row are in one warp.
// Its rows lie a multiple of 8 apart, as those of the steps do, so they all need the same shift.
template <int kRows, int kColumns>
struct ShiftedTile {
    static constexpr int kLanesInRow = powerOfTwoFrom(kColumns / kChunk);
    static constexpr int kRowsAtOnce = kShiftBlockSize / kLanesInRow;
    static constexpr int kTurns = (kRows - 1) / kRowsAtOnce + 1;

    __align__(16) __half rows[kRows][kColumns + kChunk];

    // Eight lanes reach shared memory together. If they span several short rows, then those must
    // lie kLanesInRow apart to be in different banks.
    __device__ static int row(int turn) {
        const unsigned plain = threadIdx.x / kLanesInRow;
        if constexpr (kLanesInRow < 8) {
            constexpr int kTogether = 8 / kLanesInRow;
            const int spread = plain % kTogether * kLanesInRow + plain % 8 / kTogether;
            return turn * kRowsAtOnce + plain / 8 * 8 + spread;
        }
        return turn * kRowsAtOnce + plain;
    }
    __device__ static int column() { return threadIdx.x % kLanesInRow * kChunk; }
    __device__ static int shift(Matrix matrix) {
        return shiftOf(&matrix.elements[row(0) * matrix.pitch]);
    }
    __device__ static bool hasChunk(int turn) {
        return ((turn + 1) * kRowsAtOnce <= kRows || row(turn) < kRows) && column() < kColumns;
    }

    // What lies beyond the end of a row is replaced by zeros, as are the tail and all that follows.
    template <bool kThroughL1>
    __device__ void startCopies(Matrix matrix, int top, int left) {
        const int start = left + column() - shift(matrix);
        const int halves = min(max(matrix.width - start, 0), kChunk);
        const int halvesOfNext = min(max(matrix.width - start - kChunk, 0), kChunk);
        const bool takesNextToo = column() == kColumns - kChunk && !rowsAreAligned(matrix);
        const __half* tail = endOf(matrix) - shiftOf(endOf(matrix));
        const __half* from = &matrix.elements[(top + row(0)) * matrix.pitch] + start;
#pragma unroll
        for (int turn = 0; turn < kTurns; ++turn, from += kRowsAtOnce * matrix.pitch) {
            if (hasChunk(turn)) {
                __half* to = &rows[row(turn)][column()];
                startPartOfChunk<kThroughL1>(to, from, from < tail ? halves : 0);
                if (takesNextToo) {
                    startPartOfChunk<kThroughL1>(to + kChunk, from + kChunk,
                                                 from < tail - kChunk ? halvesOfNext : 0);
                }
            }
        }
    }

    // Each thread of the warp must have waited for its own copies.
    __device__ void shiftRows(Matrix matrix) {
        if (rowsAreAligned(matrix)) {
            return;
        }
        uint4 shifted[kTurns];
        __syncwarp();  // The neighbour's chunks have landed too.
#pragma unroll
        for (int turn = 0; turn < kTurns; ++turn) {
            if (hasChunk(turn)) {
                const uint4* chunks = (const uint4*)&rows[row(turn)][column()];
                shifted[turn] = shiftChunks(chunks[0], chunks[1], shift(matrix));
            }
        }
        __syncwarp();  // The neighbour has read this thread's chunks.
#pragma unroll
        for (int turn = 0; turn < kTurns; ++turn) {
            if (hasChunk(turn)) {
                *(uint4*)&rows[row(turn)][column()] = shifted[turn];
            }
        }
    }

    __device__ static bool isNearTail(Matrix matrix, int top, int left) {
        return shiftOf(endOf(matrix)) != 0 && matrix.height - top < kRows + kChunk &&
               matrix.width - left < kColumns + kChunk;
    }

    // Puts this thread's half of the tail in its place among the shifted rows, if it has one there.
    __device__ void placeTail(Matrix matrix, int top, int left, __half value) {
        if (hasPartOfTail(matrix)) {
            const unsigned i = matrix.height - 1 - threadIdx.x / matrix.width - top;
            const unsigned j = matrix.width - 1 - threadIdx.x % matrix.width - left;
            if (i < kRows && j < kColumns) {
                rows[i][j] = value;
            }
        }
    }
};
