// Rung 10's kernel for small and thin multiplies, which reads rows of any alignment where they lie.
//
// In a thin multiply each element is used only a few times, so a copy with aligned rows would cost
// more than the multiply. In a small one, a second launch would. So this kernel loads single
// halves if it must, and hides their latency by loading a whole step into registers while it
// multiplies the step before. A tile with fewer fragments than the block has warps shares its terms
// among them.
#pragma once

#include "early_launch.cuh"

constexpr int kSmallWarps = 8;
constexpr int kSmallBlockSize = kSmallWarps * kWarpSize;

// A thread's share of a tile of kRows x kColumns, on its way from global to shared memory. It is
// made of chunks if the matrix's rows are aligned, and otherwise of single halves.
template <int kRows, int kColumns>
struct Share {
    static constexpr int kRowsAtOnce = kSmallBlockSize / kColumns;
    static constexpr int kChunksInRow = kColumns / kChunk;
    static_assert(kRows / kRowsAtOnce >= 4, "A share must have room for a chunk.");
    unsigned words[kRows / kRowsAtOnce];

    __device__ void load(Matrix matrix, int top, int left) {
        if (rowsAreAligned(matrix)) {
#pragma unroll
            for (int i = 0; i * kRowsAtOnce * kChunk < kRows; ++i) {
                const int row = i * kRowsAtOnce * kChunk + threadIdx.x / kChunksInRow;
                const int column = threadIdx.x % kChunksInRow * kChunk;
                const uint4 chunk =
                    row < kRows ? loadChunk(matrix, top + row, left + column) : uint4{};
                words[4 * i] = chunk.x;
                words[4 * i + 1] = chunk.y;
                words[4 * i + 2] = chunk.z;
                words[4 * i + 3] = chunk.w;
            }
            return;
        }
        const int row = top + threadIdx.x / kColumns;
        const int column = left + threadIdx.x % kColumns;
        const int rowsLeft = column < matrix.width ? matrix.height - row : 0;
        const auto* from = (const unsigned short*)&matrix.elements[row * matrix.pitch + column];
#pragma unroll
        for (int i = 0; i < kRows / kRowsAtOnce; ++i) {
            words[i] = i * kRowsAtOnce < rowsLeft ? __ldg(from) : 0;
            from += kRowsAtOnce * matrix.pitch;
        }
    }

    __device__ void store(Matrix matrix, __half (&tile)[kRows][kColumns + kChunk]) const {
        if (rowsAreAligned(matrix)) {
#pragma unroll
            for (int i = 0; i * kRowsAtOnce * kChunk < kRows; ++i) {
                const int row = i * kRowsAtOnce * kChunk + threadIdx.x / kChunksInRow;
                if (row < kRows) {
                    *(uint4*)&tile[row][threadIdx.x % kChunksInRow * kChunk] = {
                        words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]};
                }
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < kRows / kRowsAtOnce; ++i) {
            tile[threadIdx.x / kColumns + i * kRowsAtOnce][threadIdx.x % kColumns] =
                __ushort_as_half(words[i]);
        }
    }
};

// blockIdx.y is the slice of the terms, and each slice has a C of its own.
template <int kHeight, int kWidth, int kDepth>
__global__ void __launch_bounds__(kSmallBlockSize, 3) smallKernel(Matrix a, Matrix b, Output c) {
    // The warps form teams. Each team covers the tile, and takes its share of a step's terms.
    constexpr int kFragmentsAcross = kWidth / kFragment;
    constexpr int kFragments = kHeight / kFragment * kFragmentsAcross;
    constexpr int kTeamSize = kFragments < kSmallWarps ? kFragments : kSmallWarps;
    constexpr int kTeams = kSmallWarps / kTeamSize;
    constexpr int kEach = kFragments / kTeamSize;  // fragments for a warp, side by side

    // A chunk of padding after each row keeps ldmatrix free of bank conflicts.
    __shared__ __align__(16) union {
        struct {
            __half a[kHeight][kDepth + kChunk];
            __half b[kDepth][kWidth + kChunk];
        } tiles;
        float sums[kTeams][kHeight][kWidth + 8];
    } shared;

    allowEarlyLaunch();  // of the kernel that adds up the slices
    const int tilesAcross = tileCount(c.width, kWidth);
    const int top = blockIdx.x / tilesAcross * kHeight;
    const int left = blockIdx.x % tilesAcross * kWidth;
    const int stepCount = tileCount(a.width, kDepth);
    const int firstStep = blockIdx.y * tileCount(stepCount, gridDim.y);
    const int endStep = min(firstStep + tileCount(stepCount, gridDim.y), stepCount);

    const int lane = threadIdx.x % kWarpSize;
    const int team = threadIdx.x / kWarpSize / kTeamSize;
    const int fragment = threadIdx.x / kWarpSize % kTeamSize * kEach;
    const int warpTop = fragment / kFragmentsAcross * kFragment;
    const int warpLeft = fragment % kFragmentsAcross * kFragment;
    const int laneRow = lane % kFragment;
    const int laneColumn = lane / kFragment * kChunk;

    Share<kHeight, kDepth> nextA;
    Share<kDepth, kWidth> nextB;
    nextA.load(a, top, firstStep * kDepth);
    nextB.load(b, firstStep * kDepth, left);
    float sums[kEach][8] = {};
    for (int step = firstStep; step < endStep; ++step) {
        nextA.store(a, shared.tiles.a);
        nextB.store(b, shared.tiles.b);
        __syncthreads();
        if (step + 1 < endStep) {
            nextA.load(a, top, (step + 1) * kDepth);
            nextB.load(b, (step + 1) * kDepth, left);
        }
#pragma unroll
        for (int turn = 0; turn < kDepth / kFragment / kTeams; ++turn) {
            const int k = (turn * kTeams + team) * kFragment;
            unsigned ofA[4];
            loadFragmentOfA(ofA, &shared.tiles.a[warpTop + laneRow][k + laneColumn]);
#pragma unroll
            for (int j = 0; j < kEach; ++j) {
                unsigned ofB[4];
                loadFragmentOfB(
                    ofB, &shared.tiles.b[k + laneRow][warpLeft + j * kFragment + laneColumn]);
                multiplyFragments(sums[j], ofA, ofB);
            }
        }
        __syncthreads();  // Everyone has read the tiles, so they may be overwritten.
    }

    // The teams' sums meet in shared memory, from which whole rows of C are written.
#pragma unroll
    for (int j = 0; j < kEach; ++j) {
#pragma unroll
        for (int square = 0; square < 4; ++square) {
            const int row = warpTop + square % 2 * 8 + lane / 4;
            const int column = warpLeft + j * kFragment + square / 2 * 8 + lane % 4 * 2;
            *(float2*)&shared.sums[team][row][column] =
                make_float2(sums[j][square * 2], sums[j][square * 2 + 1]);
        }
    }
    __syncthreads();
    const int column = threadIdx.x % kWidth;
    const int rows = left + column < c.width ? min(kHeight, c.height - top) : 0;
    float* to = &c.elements[((size_t)blockIdx.y * c.height + top) * c.width + left + column];
#pragma unroll 4
    for (int row = threadIdx.x / kWidth; row < rows; row += kSmallBlockSize / kWidth) {
        float sum = shared.sums[0][row][column];
#pragma unroll
        for (int other = 1; other < kTeams; ++other) {
            sum += shared.sums[other][row][column];
        }
        to[(size_t)row * c.width] = sum;
    }
}

// With several slices, c.elements has room for as many matrices. No slice may be empty.
template <int kHeight, int kWidth, int kDepth>
void launchSmall(Matrix a, Matrix b, Output c, int slices) {
    const dim3 blocks(tileCount(c.height, kHeight) * tileCount(c.width, kWidth), slices);
    smallKernel<kHeight, kWidth, kDepth><<<blocks, kSmallBlockSize>>>(a, b, c);
    CUDA_CHECK(cudaGetLastError());
}
