// Lab 10, one sweep for each digit: a pass reads every key once, and writes it once.
//
// The kernels that counted and scanned are gone. one_sweep.cuh has what takes their place.
#include "one_sweep.cuh"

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

void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    sortInSweeps(sweepKernel<256, 15>, 256, 15, in, out, n);
}
