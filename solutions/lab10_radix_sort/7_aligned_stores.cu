// Lab 10, aligned stores: a warp writes one digit's run at a time, a line of the cache at a time.
//
// 32 neighbouring slots seldom start where a line of 128 bytes does, so most stores were split over
// two lines, and most lines were written in two pieces. A run of 62 keys now takes about three
// requests to the L2 cache, where it took about five.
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

// Whether this warp's keys with one digit may take their places in any order, and gain by it.
template <int kRowCount>
__device__ bool needsNoOrder(const unsigned (&keys)[kRowCount], int pass) {
    // The keys are sorted by their lower digits. So if the first and the last agree in those, all
    // do.
    const unsigned first = __shfl_sync(kAllLanes, keys[0], 0);
    const unsigned last = __shfl_sync(kAllLanes, keys[kRowCount - 1], kWarpSize - 1);
    const unsigned lowerDigits = (1U << (pass * kDigitBits)) - 1;

    // Atomics on one counter take turns, and votes are quicker where many lanes share a digit.
    constexpr int kFewLanes = 4;
    const bool isLikeFirst = digitOf(keys[0], pass) == digitOf(first, pass);
    const int alike = __popc(__ballot_sync(kAllLanes, isLikeFirst));
    return ((first ^ last) & lowerDigits) == 0 && alike <= kFewLanes;
}

// Four atomics are in flight before the first place is used.
template <int kRowCount>
__device__ void placeInAnyOrder(const unsigned (&keys)[kRowCount], unsigned* ownCounters,
                                unsigned* sorted, int pass) {
    constexpr int kAtOnce = 4;
#pragma unroll
    for (int first = 0; first < kRowCount; first += kAtOnce) {
        unsigned places[kAtOnce];
#pragma unroll
        for (int j = 0; j < kAtOnce && first + j < kRowCount; ++j) {
            places[j] = atomicAdd(&ownCounters[digitOf(keys[first + j], pass)], 1);
        }
#pragma unroll
        for (int j = 0; j < kAtOnce && first + j < kRowCount; ++j) {
            sorted[places[j]] = keys[first + j];
        }
    }
}

// A warp stores the slots from `start` up to `end`, such that lane 0 is always at the start of one
// of the output's lines of 128 bytes. Only the run's two ends then fill a line in part.
__device__ void storeRun(const unsigned* sorted, unsigned* to, unsigned shift, int start, int end) {
    constexpr int kAtOnce = 4;
    const int lane = threadIdx.x % kWarpSize;
    for (int line = start - (int)((shift + start) % kWarpSize); line < end;
         line += kAtOnce * kWarpSize) {
        unsigned keys[kAtOnce] = {};
#pragma unroll
        for (int j = 0; j < kAtOnce; ++j) {
            const int slot = line + j * kWarpSize + lane;
            if (slot >= start && slot < end) {
                keys[j] = sorted[slot];
            }
        }
#pragma unroll
        for (int j = 0; j < kAtOnce; ++j) {
            const int slot = line + j * kWarpSize + lane;
            if (slot >= start && slot < end) {
                to[shift + slot] = keys[j];
            }
        }
    }
}

template <int kBlockSize, int kRowCount>
__global__ void __launch_bounds__(kBlockSize, 1024 / kBlockSize) sweepKernel(Sweep sweep) {
    constexpr int kTileSize = kBlockSize * kRowCount;
    extern __shared__ unsigned sorted[];
    __shared__ Counters<kBlockSize> counters;
    __shared__ unsigned shifts[kDigitCount];  // from a slot of `sorted` to its place in `to`
    __shared__ int2 runs[kDigitCount];        // each digit's first slot, and the one past its last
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

    // Padding must stay behind the real keys, so a tile that sticks out keeps its order.
    if (remaining >= kTileSize && needsNoOrder(keys, pass)) {
        placeInAnyOrder(keys, counters.own(), sorted, pass);
    } else {
#pragma unroll
        for (int row = 0; row < kRowCount; ++row) {
            sorted[counters.takePlace(digitOf(keys[row], pass))] = keys[row];
        }
    }
    if (threadIdx.x < kDigitCount) {
        shifts[threadIdx.x] = sweep.lookBack(tile, count) - start;
        runs[threadIdx.x] = make_int2(start, min((int)(start + count), remaining));
    }

    // A thread now stores keys that others have placed.
    __syncthreads();
    if constexpr (kTileSize / kDigitCount >= kWarpSize) {
#pragma unroll 2
        for (int digit = threadIdx.x / kWarpSize; digit < kDigitCount;
             digit += kBlockSize / kWarpSize) {
            storeRun(sorted, sweep.to, shifts[digit], runs[digit].x, runs[digit].y);
        }
    } else {
        // Runs that are shorter than a warp would leave most lanes idle.
#pragma unroll
        for (int row = 0; row < kRowCount; ++row) {
            const int slot = row * kBlockSize + threadIdx.x;
            if (slot < remaining) {
                sweep.to[shifts[digitOf(sorted[slot], pass)] + slot] = sorted[slot];
            }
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

#ifndef ABOVE_RUNG_7
void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    if (hasRoomForLargeTiles()) {
        sortInTilesOf<512, 31>(in, out, n);
    } else {
        sortInTilesOf<256, 15>(in, out, n);
    }
}
#endif
