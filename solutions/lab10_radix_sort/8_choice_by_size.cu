// Lab 10, a choice by size: short arrays get one block, and middling ones small tiles.
//
// A few thousand keys take less time to sort than six launches do. So one block makes all four
// passes, between two arrays in its shared memory. And up to about a million keys, large tiles
// would leave most SMs with nothing to do.
#define ABOVE_RUNG_7
#include "7_aligned_stores.cu"  // NOLINT(bugprone-suspicious-include)

constexpr int kLoneBlockSize = 512;
// Two arrays of this many rows and the counters fit in the 64 KB that every GPU has.
constexpr int kMostLoneRows = 11;

__global__ void __launch_bounds__(kLoneBlockSize)
    oneBlockKernel(const unsigned* in, unsigned* out, int n, int rowCount) {
    extern __shared__ unsigned sorted[];
    __shared__ Counters<kLoneBlockSize> counters;
    const int size = rowCount * kLoneBlockSize;
    for (int i = threadIdx.x; i < size; i += kLoneBlockSize) {
        sorted[i] = i < n ? in[i] : kPadding;
    }

    const int first = threadIdx.x / kWarpSize * rowCount * kWarpSize + threadIdx.x % kWarpSize;
    for (int pass = 0; pass < kPassCount; ++pass) {
        const unsigned* from = sorted + pass % 2 * size;
        unsigned* to = sorted + (pass + 1) % 2 * size;
        // A warp reads keys that others have placed.
        __syncthreads();
        counters.clear();
        for (int row = 0; row < rowCount; ++row) {
            counters.count(from[first + row * kWarpSize], pass);
        }
        __syncthreads();
        counters.startAt(sumOfEarlierThreads(counters.total()));
        __syncthreads();
#pragma unroll 4
        for (int row = 0; row < rowCount; ++row) {
            const unsigned key = from[first + row * kWarpSize];
            to[counters.takePlace(digitOf(key, pass))] = key;
        }
    }

    // After an even number of passes, the keys are back in the first array.
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += kLoneBlockSize) {
        out[i] = sorted[i];
    }
}

void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    constexpr int kKeysToFillAnSm = 8192;
    const int rowCount = (n - 1) / kLoneBlockSize + 1;
    if (rowCount <= kMostLoneRows) {
        const int bytes = 2 * rowCount * kLoneBlockSize * sizeof(unsigned);
        allowSharedBytes(oneBlockKernel, bytes);
        oneBlockKernel<<<1, kLoneBlockSize, bytes>>>(in, out, n, rowCount);
        CUDA_CHECK(cudaGetLastError());
    } else if (hasRoomForLargeTiles() &&
               n >= kKeysToFillAnSm * deviceAttribute(cudaDevAttrMultiProcessorCount)) {
        sortInTilesOf<512, 31>(in, out, n);
    } else {
        sortInTilesOf<256, 15>(in, out, n);
    }
}
