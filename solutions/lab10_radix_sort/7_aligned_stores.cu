// Lab 10, aligned stores: a warp writes one digit's run at a time, a line of the cache at a time.
//
// 32 neighbouring slots seldom start where a line of 128 bytes does, so most stores were split over
// two lines, and most lines were written in two pieces. A run of 62 keys now takes about three
// requests to the L2 cache, where it took over four.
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

// A warp stores `length` slots from `start` on at `place`, such that lane 0 is always at the start
// of one of the output's lines. Only the run's two ends then fill a line in part.
__device__ void storeRun(const unsigned* sorted, unsigned* to, int start, int length,
                         unsigned place) {
    constexpr int kAtOnce = 3;  // lines, which is enough for most runs
    const int lane = threadIdx.x % kWarpSize;
    const int lead = place % kWarpSize;
    const unsigned* from = sorted + (start - lead + lane);
    to += place - lead + lane;
#pragma unroll 1
    for (int done = -lead; done < length; done += kAtOnce * kWarpSize) {
        unsigned keys[kAtOnce];
#pragma unroll
        for (int j = 0; j < kAtOnce; ++j) {
            // As an unsigned, an index before the run is past its end too.
            if ((unsigned)(done + lane + j * kWarpSize) < (unsigned)length) {
                keys[j] = from[j * kWarpSize];
            }
        }
#pragma unroll
        for (int j = 0; j < kAtOnce; ++j) {
            if ((unsigned)(done + lane + j * kWarpSize) < (unsigned)length) {
                to[j * kWarpSize] = keys[j];
            }
        }
        from += kAtOnce * kWarpSize;
        to += kAtOnce * kWarpSize;
    }
}

template <int kBlockSize, int kRowCount>
__global__ void __launch_bounds__(kBlockSize, 1024 / kBlockSize) sweepKernel(Sweep sweep) {
    constexpr int kTileSize = kBlockSize * kRowCount;
    extern __shared__ unsigned sorted[];
    __shared__ Counters<kBlockSize> counters;
    __shared__ unsigned shifts[kDigitCount];  // from a slot of `sorted` to its place in `to`
    __shared__ int2 runs[kDigitCount];        // each digit's first slot, and its count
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
        runs[threadIdx.x] = make_int2(start, count);
    }

    // Short runs would leave most lanes idle, and a very long one most warps. This is also the
    // barrier after which a thread stores keys that others have placed.
    constexpr int kMeanRun = kTileSize / kDigitCount;
    const bool isUneven = __syncthreads_or(count > 2 * kMeanRun) != 0;
    if (kMeanRun >= kWarpSize && !isUneven && remaining >= kTileSize) {
#pragma unroll 2
        for (int digit = threadIdx.x / kWarpSize; digit < kDigitCount;
             digit += kBlockSize / kWarpSize) {
            const int2 run = runs[digit];
            storeRun(sorted, sweep.to, run.x, run.y, shifts[digit] + run.x);
        }
    } else {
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
