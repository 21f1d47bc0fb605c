// What lab 10's rungs share from the second on: giving each key of a tile its place, by 8 bits.
//
// Each warp has a stretch of the tile, as rows of 32 keys, and a counter for each digit. The warps
// first count their keys. A scan, by digit and within a digit by warp, turns each count into the
// place of that warp's first key with that digit. Each row then takes its places in lane order. So
// keys with one digit keep their order: by warp, by row, and by lane.
//
// Say that warp 0 has 3 keys with digit 7 and warp 1 has 2, and that the digit starts at place 40.
// Their counters become 40 and 43. If lanes 4 and 9 of warp 1 hold those two, they get 43 and 44.
#pragma once

#include "radix_sort.h"

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kDigitBits = 8;
constexpr int kDigitCount = 1 << kDigitBits;
constexpr int kPassCount = 32 / kDigitBits;
// It fills a tile that sticks out. With the highest digits and the last places, it stays last.
constexpr unsigned kPadding = 0xffffffff;

// Byte number `pass` of the key, in one instruction.
inline __device__ unsigned digitOf(unsigned key, int pass) {
    return __byte_perm(key, 0, 0x4440 + pass);
}

// A bit for each lane that has the same digit as this one. Each vote rules out the lanes that
// differ in one bit. In C++ a round is `votes = __ballot_sync(kAllLanes, isSet); lanes &= isSet ?
// votes : ~votes`, and the PTX spells out the few instructions that this needs.
inline __device__ unsigned lanesWithDigit(unsigned digit) {
    unsigned lanes = kAllLanes;
#pragma unroll
    for (int bit = 0; bit < kDigitBits; ++bit) {
        unsigned agreeing = 0;
        asm volatile(
            "{ .reg .pred isSet;"
            "  setp.ne.u32 isSet, %1, 0;"
            "  vote.sync.ballot.b32 %0, isSet, 0xffffffff;"
            "  @!isSet not.b32 %0, %0; }"
            : "=r"(agreeing)
            : "r"(digit & (1U << bit)));
        lanes &= agreeing;
    }
    return lanes;
}

// An exclusive scan over the block's first 256 threads. The whole block must call it, and must
// pass a barrier between two calls.
inline __device__ unsigned sumOfEarlierThreads(unsigned value) {
    __shared__ unsigned warpTotals[kDigitCount / kWarpSize];
    const unsigned lane = threadIdx.x % kWarpSize;
    const unsigned warp = threadIdx.x / kWarpSize;
    unsigned sum = value;
    if (threadIdx.x < kDigitCount) {
        for (unsigned stride = 1; stride < kWarpSize; stride *= 2) {
            const unsigned earlier = __shfl_up_sync(kAllLanes, sum, stride);
            sum += lane >= stride ? earlier : 0;
        }
        if (lane == kWarpSize - 1) {
            warpTotals[warp] = sum;
        }
    }
    __syncthreads();
    for (unsigned earlier = 0; earlier < warp && threadIdx.x < kDigitCount; ++earlier) {
        sum += warpTotals[earlier];
    }
    return sum - value;
}

// In shared memory. Thread d looks after digit d, so a block has at least 256 threads.
template <int kBlockSize>
struct Counters {
    static constexpr int kWarpCount = kBlockSize / kWarpSize;

    unsigned ofWarp[kWarpCount][kDigitCount];

    __device__ unsigned* own() { return ofWarp[threadIdx.x / kWarpSize]; }

    __device__ void clear() {
        for (int digit = threadIdx.x % kWarpSize; digit < kDigitCount; digit += kWarpSize) {
            own()[digit] = 0;
        }
        __syncwarp();
    }

    // With digitOf here too, the compiler would keep every digit for later, and spill registers.
    __device__ void count(unsigned key, int pass) {
        atomicAdd(&own()[(key >> (pass * kDigitBits)) % kDigitCount], 1);
    }

    // How many keys have this thread's digit. A barrier must come between the counting and this.
    __device__ unsigned total() const {
        unsigned sum = 0;
        for (int warp = 0; warp < kWarpCount && threadIdx.x < kDigitCount; ++warp) {
            sum += ofWarp[warp][threadIdx.x];
        }
        return sum;
    }

    // Turns the counts of this thread's digit into places. A barrier must follow.
    __device__ void startAt(unsigned place) {
        for (int warp = 0; warp < kWarpCount && threadIdx.x < kDigitCount; ++warp) {
            const unsigned count = ofWarp[warp][threadIdx.x];
            ofWarp[warp][threadIdx.x] = place;
            place += count;
        }
    }

    // The place of this lane's key. The last lane with each digit takes the places for them all.
    __device__ unsigned takePlace(unsigned digit) {
        const int lane = threadIdx.x % kWarpSize;
        const unsigned lanes = lanesWithDigit(digit);
        const unsigned rank = __popc(lanes & ((1U << lane) - 1));
        const int lastLane = kWarpSize - 1 - __clz(lanes);
        unsigned first = 0;
        if (lane == lastLane) {
            first = atomicAdd(&own()[digit], rank + 1);
        }
        return __shfl_sync(kAllLanes, first, lastLane) + rank;
    }
};

// Where this thread's key of a row is in the tile.
template <int kRowCount>
__device__ int indexInTile(int row) {
    return (threadIdx.x / kWarpSize * kRowCount + row) * kWarpSize + threadIdx.x % kWarpSize;
}

// `remaining` counts the keys from the tile's start to the array's end.
template <int kRowCount>
__device__ void loadRows(unsigned (&keys)[kRowCount], const unsigned* tile, int remaining) {
    const int first = indexInTile<kRowCount>(0);
    if (remaining >= (int)blockDim.x * kRowCount) {
#pragma unroll
        for (int row = 0; row < kRowCount; ++row) {
            keys[row] = tile[first + row * kWarpSize];
        }
        return;
    }
#pragma unroll
    for (int row = 0; row < kRowCount; ++row) {
        keys[row] = first + row * kWarpSize < remaining ? tile[first + row * kWarpSize] : kPadding;
    }
}

template <int kBlockSize, int kRowCount>
__device__ void countRows(Counters<kBlockSize>& counters, const unsigned (&keys)[kRowCount],
                          int pass) {
    counters.clear();
#pragma unroll
    for (int row = 0; row < kRowCount; ++row) {
        counters.count(keys[row], pass);
    }
    // The threads of the digits read all the warps' counters.
    __syncthreads();
}
