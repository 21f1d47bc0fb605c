// Lab 6, thin shapes: a matrix with a short side gets tiles that are as thin as it is.
//
// A list of points in space is n by 3, and fills under a twentieth of a square tile. Here a block
// takes the whole of the short side, and as much of the long one as fits in 1,024 floats. In the
// matrix whose rows are short, that is one unbroken run of memory. In the other it is a piece of
// each long row. For n by 3, a block reads one run of 768 floats and writes 3 pieces of 256.
#include <algorithm>

#define ABOVE_RUNG_8
#include "8_whole_sectors.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kLongestThinSide =
    32;  // Up to here, a piece still has a float for each lane of a warp.
constexpr int kThinThreads = 256;
constexpr int kThinRounds = 4;
constexpr int kThinFloats = kThinThreads * kThinRounds;

// The tile keeps the order of the run, so the floats of a piece are `side` words apart. An odd step
// visits every bank. For an even one, an unused word after every 32 breaks up the pattern.
__device__ int padded(int indexInRun, int side) {
    return side % 2 == 0 ? indexInRun + indexInRun / 32 : indexInRun;
}

// Where one float is, in global memory and in the tile.
struct Place {
    bool exists;
    size_t inMatrix;
    int inTile;
};

// Float i of this block, counted along the run or along the pieces. A piece has 2^pieceBits floats,
// so that a shift and a mask do the work of a division.
template <bool kIsInRun>
__device__ Place placeOf(int i, int side, int length, int pieceBits) {
    const int first = blockIdx.x << pieceBits;
    const int count = min(1 << pieceBits, length - first);
    if (kIsInRun) {
        return {i < count * side, (size_t)first * side + i, padded(i, side)};
    }
    const int piece = i >> pieceBits;
    const int along = i & ((1 << pieceBits) - 1);
    return {piece < side && along < count, (size_t)piece * length + first + along,
            padded(along * side + piece, side)};
}

// If `in` is tall, the block reads the run and writes the pieces. Otherwise it does the reverse.
template <bool kIsTall>
__global__ void thinKernel(const float* in, float* out, int side, int length, int pieceBits) {
    __shared__ float tile[kThinFloats + kThinFloats / 32];

    float loaded[kThinRounds];
#pragma unroll
    for (int i = 0; i < kThinRounds; ++i) {
        const Place from =
            placeOf<kIsTall>(threadIdx.x + i * kThinThreads, side, length, pieceBits);
        loaded[i] = from.exists ? in[from.inMatrix] : 0.0f;
    }
#pragma unroll
    for (int i = 0; i < kThinRounds; ++i) {
        const Place from =
            placeOf<kIsTall>(threadIdx.x + i * kThinThreads, side, length, pieceBits);
        if (from.exists) {
            tile[from.inTile] = loaded[i];
        }
    }
    // A thread stores floats that other threads have loaded.
    __syncthreads();

#pragma unroll
    for (int i = 0; i < kThinRounds; ++i) {
        const Place to = placeOf<!kIsTall>(threadIdx.x + i * kThinThreads, side, length, pieceBits);
        if (to.exists) {
            out[to.inMatrix] = tile[to.inTile];
        }
    }
}

void launchThin(const float* in, float* out, int height, int width) {
    const int side = std::min(height, width);
    const int length = std::max(height, width);
    int pieceBits = 0;
    while (side << (pieceBits + 1) <= kThinFloats) {
        ++pieceBits;
    }
    const int blockCount = ((length - 1) >> pieceBits) + 1;
    if (height > width) {
        thinKernel<true><<<blockCount, kThinThreads>>>(in, out, side, length, pieceBits);
    } else {
        thinKernel<false><<<blockCount, kThinThreads>>>(in, out, side, length, pieceBits);
    }
}

void launchTranspose(const float* in, float* out, int height, int width) {
    if (std::min(height, width) <= kLongestThinSide) {
        launchThin(in, out, height, width);
    } else {
        launchTiles(in, out, height, width);
    }
    CUDA_CHECK(cudaGetLastError());
}
