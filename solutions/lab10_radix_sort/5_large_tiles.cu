// Lab 10, large tiles: a block takes 15,872 keys, so that each digit has a run of about 62.
//
// Longer runs waste fewer sectors at their ends, and there are a quarter as many look-backs. Only
// two such blocks fit on an SM, so each prefetches a later tile to keep the memory busy. A thread
// has 31 keys and not 32: keys that count upwards would otherwise be placed 64 slots apart, all in
// one bank.
#include "one_sweep.cuh"

// Asks the L2 cache for the tile that is one for each SM ahead, a line of 128 bytes at a time.
__device__ void prefetchAhead(const Sweep& sweep, int tile, int tileSize) {
    constexpr int kLineSize = 128 / sizeof(unsigned);
    for (int line = threadIdx.x; line * kLineSize < tileSize; line += blockDim.x) {
        const size_t i = (size_t)(tile + sweep.smCount) * tileSize + line * kLineSize;
        if (i < (size_t)sweep.n) {
            asm volatile("prefetch.global.L2 [%0];" : : "l"(&sweep.from[i]));
        }
    }
}

template <int kBlockSize, int kRowCount>
__global__ void __launch_bounds__(kBlockSize, 1024 / kBlockSize) sweepKernel(Sweep sweep) {
    constexpr int kTileSize = kBlockSize * kRowCount;
    extern __shared__ unsigned sorted[];
    __shared__ Counters<kBlockSize> counters;
    __shared__ unsigned shifts[kDigitCount];  // from a slot of `sorted` to its place in `to`
    const int pass = sweep.pass;
    const int tile = sweep.drawTile();
    const int remaining = sweep.n - tile * kTileSize;
    unsigned keys[kRowCount];
    loadRows(keys, sweep.from + tile * kTileSize, remaining);
    prefetchAhead(sweep, tile, kTileSize);

    // The counts go out early and the look-back comes late, so that it seldom has to wait.
    countRows(counters, keys, pass);
    const unsigned count = counters.total();
    sweep.publishCount(tile, count);
    const unsigned start = sumOfEarlierThreads(count);
    counters.startAt(start);
    __syncthreads();

#pragma unroll
    for (int row = 0; row < kRowCount; ++row) {
        sorted[counters.takePlace(digitOf(keys[row], pass))] = keys[row];
    }
    if (threadIdx.x < kDigitCount) {
        shifts[threadIdx.x] = sweep.lookBack(tile, count) - start;
    }

    // A thread now stores keys that others have placed.
    __syncthreads();
#pragma unroll
    for (int row = 0; row < kRowCount; ++row) {
        const int slot = row * kBlockSize + threadIdx.x;
        if (slot < remaining) {
            sweep.to[shifts[digitOf(sorted[slot], pass)] + slot] = sorted[slot];
        }
    }
}

template <int kBlockSize, int kRowCount>
void sortInTilesOf(const unsigned* in, unsigned* out, int n) {
    sortInSweeps(sweepKernel<kBlockSize, kRowCount>, kBlockSize, kRowCount, in, out, n);
}

// A large tile and its counters take 81 KB. A GPU of capability 7.5 has only 64.
bool hasRoomForLargeTiles() {
    return deviceAttribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) >= 82 * 1024;
}

void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    if (hasRoomForLargeTiles()) {
        sortInTilesOf<512, 31>(in, out, n);
    } else {
        sortInTilesOf<256, 15>(in, out, n);
    }
}
