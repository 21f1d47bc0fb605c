// Lab 3, thin shapes: with few rows, few columns or few terms, a multiply is memory-bound.
//
// A matrix times a vector uses each float of the matrix once, so a tile in shared memory saves
// nothing. All that counts is bandwidth: loads must be coalesced, and many must be in flight. So
// threads load straight into registers, many floats before they use any, and a block's threads are
// laid out to suit the shape: down the rows, along the terms and across the columns.
//
//   shape          lanes go          so that a warp
//   few columns    along the terms   reads a piece of a row of M
//   few rows       across columns    reads a piece of a row of N
//   few terms      across columns    writes a piece of a row of P
//
// Threads along the terms hold parts of the same sums, and add them up at the end as lab 1 does.
#define ABOVE_RUNG_10
#include "10_split_k.cu"  // NOLINT(bugprone-suspicious-include)

// Counts in the three directions of a multiply.
template <int kRows, int kTerms, int kColumns>
struct Box {
    static constexpr int kDown = kRows;
    static constexpr int kAlong = kTerms;
    static constexpr int kAcross = kColumns;
    static constexpr int kCount = kRows * kTerms * kColumns;
};

// The first row and column of a tile, from its number.
template <int kHeight, int kWidth>
__device__ Place cornerOf(int tile, Matrix p) {
    const Place place =
        placeInBands(tile, tileCount(p.height, kHeight), tileCount(p.width, kWidth));
    return {place.row * kHeight, place.column * kWidth};
}

// The same for this block's tile. A grid that is as wide as P spares it the divisions.
template <int kHeight, int kWidth>
__device__ Place ownCorner(Matrix p) {
    if (gridDim.x == (p.width - 1U) / kWidth + 1) {
        return {(int)blockIdx.z * kHeight, (int)blockIdx.x * kWidth};
    }
    return cornerOf<kHeight, kWidth>(blockIdx.x, p);
}

// Stores a thread's sums in a matrix of P's shape, as far as they are inside. The first belongs at
// `place` in the tile, and the others follow kDown rows and kAcross columns apart.
template <int kDown, int kAcross, typename T, typename Sum, int kRows, int kColumns>
__device__ void storeInside(T* to, const Sum (&sums)[kRows][kColumns], Matrix p, Place corner,
                            Place place) {
    const int rowsLeft = p.height - corner.row - place.row;
    const int columnsLeft = p.width - corner.column - place.column;
    to = at(to, p.width, 0U + corner.row + place.row, 0U + corner.column + place.column);
#pragma unroll
    for (int i = 0; i < kRows; ++i, to = at(to, p.width, kDown, 0)) {
#pragma unroll
        for (int j = 0; j < kColumns; ++j) {
            if (i * kDown < rowsLeft && j * kAcross < columnsLeft) {
                to[j * kAcross] = sums[i][j];
            }
        }
    }
}

// The same, in P itself or among the partial sums of this block's slice.
template <int kDown, int kAcross, typename Sum, int kRows, int kColumns>
__device__ void storeSums(const Sum (&sums)[kRows][kColumns], Matrix p, Place corner, Place place) {
    if (gridDim.y == 1) {
        storeInside<kDown, kAcross>(p.elements, sums, p, corner, place);
    } else {
        storeInside<kDown, kAcross>(partialsOf<Sum>(p, blockIdx.y), sums, p, corner, place);
    }
}

// Adds up the parts of a tile that the block's warps have left in shared memory, and stores it.
template <int kWidth, int kBlockSize, typename Sum, int kParts, int kHeight, int kPitch>
__device__ void storeTile(const Sum (&parts)[kParts][kHeight][kPitch], Matrix p, Place corner) {
    constexpr int kAcross = kWidth < kWarpSize ? kWidth : kWarpSize;
    constexpr int kDown = kBlockSize / kAcross < kHeight ? kBlockSize / kAcross : kHeight;
    const Place place = {(int)threadIdx.x / kAcross, (int)threadIdx.x % kAcross};
    __syncthreads();
    if (threadIdx.x >= kDown * kAcross) {
        return;
    }
    Sum sums[kHeight / kDown][kWidth / kAcross];
#pragma unroll
    for (int i = 0; i < kHeight / kDown; ++i) {
#pragma unroll
        for (int j = 0; j < kWidth / kAcross; ++j) {
#pragma unroll
            for (int part = 0; part < kParts; ++part) {
                const Sum sum = parts[part][place.row + i * kDown][place.column + j * kAcross];
                sums[i][j] = part == 0 ? sum : sums[i][j] + sum;
            }
        }
    }
    storeSums<kDown, kAcross>(sums, p, corner, place);
}

// `Threads` is how the block is laid out, and `Each` is what one thread takes at a step. A thread's
// rows, terms and columns have those of the other threads between them.
template <typename Sum, typename Threads, typename Each>
__global__ void __launch_bounds__(Threads::kCount, 1) thinKernel(Matrix m, Matrix n, Matrix p) {
    constexpr int kHeight = Threads::kDown * Each::kDown;
    constexpr int kDepth = Threads::kAlong * Each::kAlong;
    constexpr int kWidth = Threads::kAcross * Each::kAcross;
    takeSlice(m, n);
    const Place corner = ownCorner<kHeight, kWidth>(p);
    const int column = threadIdx.x % Threads::kAcross;
    const int term = threadIdx.x / Threads::kAcross % Threads::kAlong;
    const int row = threadIdx.x / Threads::kAcross / Threads::kAlong;

    const int rowsLeft = p.height - corner.row - row;
    const int columnsLeft = p.width - corner.column - column;
    const float* mAt = at(m.elements, m.width, 0U + corner.row + row, term);
    const float* nAt = at(n.elements, n.width, term, 0U + corner.column + column);
    Sum sums[Each::kDown][Each::kAcross] = {};
#pragma unroll 1
    for (int termsLeft = n.height - term; termsLeft > 0; termsLeft -= kDepth) {
        float mValues[Each::kAlong][Each::kDown];
        float nValues[Each::kAlong][Each::kAcross];
#pragma unroll
        for (int k = 0; k < Each::kAlong; ++k) {
            const int along = k * Threads::kAlong;
#pragma unroll
            for (int i = 0; i < Each::kDown; ++i) {
                const bool inside =
                    along < termsLeft && (kHeight == 1 || i * Threads::kDown < rowsLeft);
                mValues[k][i] = inside ? at(mAt, m.width, i * Threads::kDown, 0)[along] : 0.0f;
            }
#pragma unroll
            for (int j = 0; j < Each::kAcross; ++j) {
                const bool inside =
                    along < termsLeft && (kWidth == 1 || j * Threads::kAcross < columnsLeft);
                nValues[k][j] = inside ? at(nAt, n.width, along, 0)[j * Threads::kAcross] : 0.0f;
            }
        }
#pragma unroll
        for (int k = 0; k < Each::kAlong; ++k) {
#pragma unroll
            for (int i = 0; i < Each::kDown; ++i) {
#pragma unroll
                for (int j = 0; j < Each::kAcross; ++j) {
                    sums[i][j] += (Sum)mValues[k][i] * (Sum)nValues[k][j];
                }
            }
        }
        mAt += kDepth;
        nAt = at(nAt, n.width, kDepth, 0);
    }

    // Lanes that share a sum add it up by shuffles, and warps that share it use shared memory.
    constexpr int kLanesThatFit = Threads::kAcross < kWarpSize ? kWarpSize / Threads::kAcross : 1;
    constexpr int kLanesAlong = Threads::kAlong < kLanesThatFit ? Threads::kAlong : kLanesThatFit;
    constexpr int kParts = Threads::kAlong / kLanesAlong;
#pragma unroll
    for (int i = 0; i < Each::kDown; ++i) {
#pragma unroll
        for (int j = 0; j < Each::kAcross; ++j) {
#pragma unroll
            for (int apart = kLanesAlong / 2; apart > 0; apart /= 2) {
                sums[i][j] += __shfl_xor_sync(~0U, sums[i][j], apart * Threads::kAcross);
            }
        }
    }
    const bool isFirstLane = term % kLanesAlong == 0;
    if constexpr (kParts > 1) {
        __shared__ Sum parts[kParts][kHeight][kWidth];
#pragma unroll
        for (int i = 0; i < Each::kDown && isFirstLane; ++i) {
#pragma unroll
            for (int j = 0; j < Each::kAcross; ++j) {
                parts[term / kLanesAlong][row + i * Threads::kDown][column + j * Threads::kAcross] =
                    sums[i][j];
            }
        }
        storeTile<kWidth, Threads::kCount>(parts, p, corner);
    } else if (isFirstLane) {
        storeSums<Threads::kDown, Threads::kAcross>(sums, p, corner, {row, column});
    }
}

template <typename Sum, typename Threads, typename Each>
Kernel thin() {
    return {thinKernel<Sum, Threads, Each>,
            Threads::kDown * Each::kDown,
            Threads::kAcross * Each::kAcross,
            Threads::kAlong * Each::kAlong,
            Threads::kCount,
            0,
            sizeof(Sum)};
}

// With few terms, a thread keeps its whole columns of N in registers, and runs down the rows of M,
// which it reads from shared memory. All of a block's loads are in flight at once.
template <typename Tile, int kBlockSize, int kEach>
__global__ void __launch_bounds__(kBlockSize) fewTermsKernel(Matrix m, Matrix n, Matrix p) {
    constexpr int kRowsAtOnce = kBlockSize / Tile::kAlong;
    __shared__ alignas(float4) float rows[Tile::kDown][Tile::kAlong];
    const Place corner = ownCorner<Tile::kDown, Tile::kAcross>(p);
    const int height = min(Tile::kDown, p.height - corner.row);
    const int width = min(Tile::kAcross, p.width - corner.column);

    // A narrow tile needs few threads across it, so more of them go down it. They are a power of 2.
    const int acrossBits = 32 - __clz(tileCount(width, kEach) - 1);
    const int across = 1 << acrossBits;
    const int down = kBlockSize >> acrossBits;
    const int column = threadIdx.x & (across - 1);
    float nValues[Tile::kAlong][kEach];
    const float* nAt = n.elements + corner.column + column;
#pragma unroll
    for (int k = 0; k < Tile::kAlong; ++k) {
#pragma unroll
        for (int j = 0; j < kEach; ++j) {
            nValues[k][j] = k < n.height && column + j * across < width
                                ? *at(nAt + j * across, n.width, k, 0)
                                : 0.0f;
        }
    }
    const int term = threadIdx.x % Tile::kAlong;
    const float* mAt = at(m.elements, m.width, corner.row, term);
#pragma unroll
    for (int i = 0; i < Tile::kDown; i += kRowsAtOnce) {
        const int row = i + threadIdx.x / Tile::kAlong;
        if (Tile::kDown % kRowsAtOnce == 0 || row < Tile::kDown) {
            rows[row][term] = row < height && term < m.width ? mAt[row * m.width] : 0.0f;
        }
    }
    __syncthreads();

    int row = threadIdx.x >> acrossBits;
    float* to = at(p.elements, p.width, 0U + corner.row + row, 0U + corner.column + column);
#pragma unroll 2
    for (; row < height; row += down, to = at(to, p.width, down, 0)) {
        float mValues[Tile::kAlong];
#pragma unroll
        for (int k = 0; k < Tile::kAlong; ++k) {
            mValues[k] = rows[row][k];
        }
#pragma unroll
        for (int j = 0; j < kEach; ++j) {
            float sum = 0;
#pragma unroll
            for (int k = 0; k < Tile::kAlong; ++k) {
                sum += mValues[k] * nValues[k][j];
            }
            if (column + j * across < width) {
                to[j * across] = sum;
            }
        }
    }
}

template <typename Tile, int kBlockSize, int kEach>
Kernel fewTerms() {
    static_assert(Tile::kAcross <= kBlockSize * kEach, "a row of the tile is stored at once");
    return {fewTermsKernel<Tile, kBlockSize, kEach>,
            Tile::kDown,
            Tile::kAcross,
            Tile::kAlong,
            kBlockSize,
            0,
            sizeof(float),
            Grid::kPlaced,
            /*hasOneStep=*/true};
}

// Returns false if the shape is not thin.
template <typename Sum>
bool launchThin(Matrix m, Matrix n, Matrix p) {
    const int few = 4;
    const int blocksPerSm = 4;
    if (m.width <= 2 * few && p.width >= few) {
        // Sums this short lose little in float.
        launchSlices(fewTerms<Box<32, 2 * few, 128>, 128, 2>(), m, n, p, m.width);
    } else if (p.width == 1 && m.width >= kWarpSize) {
        launchToFill(thin<Sum, Box<8, 32, 1>, Box<1, 8, 1>>(), m, n, p, blocksPerSm);
    } else if (p.width <= few && m.width >= kWarpSize) {
        launchToFill(thin<Sum, Box<8, 32, 1>, Box<4, 4, 4>>(), m, n, p, blocksPerSm);
    } else if (p.height <= few && m.width >= kWarpSize) {
        launchToFill(thin<Sum, Box<1, 8, 32>, Box<4, 4, 4>>(), m, n, p, blocksPerSm);
    } else {
        return false;
    }
    return true;
}

void launchRung11(Matrix m, Matrix n, Matrix p) {
    if (!launchThin<float>(m, n, p)) {
        launchRung10(m, n, p);
    }
}

#ifndef ABOVE_RUNG_11
void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    launchRung11(m, n, p);
    CUDA_CHECK(cudaGetLastError());
}
#endif
