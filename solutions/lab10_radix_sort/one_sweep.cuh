// What lab 10's rungs share from the fourth on: the histograms, the look-back and the passes.
//
// How many keys have each digit does not depend on their order. So one kernel counts the digits of
// all four passes at the start. What a tile still lacks is how many keys with each digit the
// earlier tiles have, and it finds that by a decoupled look-back, as in lab 9: one for each digit.
#pragma once

#include <algorithm>

#include "digits.cuh"
#include "runtime/scratch.h"

constexpr int kBinCount = kPassCount * kDigitCount;
constexpr int kHistogramThreads = kBinCount;
constexpr int kHistogramRows = 16;
// Each bin has a copy for every other lane, so that a warp's atomics meet in a bank two at most.
constexpr int kCopyCount = 16;
constexpr int kHistogramBytes = kBinCount * kCopyCount * sizeof(unsigned);

static __global__ void __launch_bounds__(kHistogramThreads)
    histogramKernel(const unsigned* in, unsigned* histograms, int n) {
    extern __shared__ unsigned copies[];
    for (int i = threadIdx.x; i < kBinCount * kCopyCount; i += kHistogramThreads) {
        copies[i] = 0;
    }
    __syncthreads();

    constexpr unsigned kRoundSize = kHistogramThreads * kHistogramRows;
    for (unsigned first = blockIdx.x * kRoundSize; first < (unsigned)n;
         first += gridDim.x * kRoundSize) {
        const int remaining = n - first;
        unsigned keys[kHistogramRows];
        loadRows(keys, in + first, remaining);
#pragma unroll
        for (int row = 0; row < kHistogramRows; ++row) {
            for (int pass = 0; pass < kPassCount && indexInTile<kHistogramRows>(row) < remaining;
                 ++pass) {
                const int bin = pass * kDigitCount + digitOf(keys[row], pass);
                atomicAdd(&copies[bin * kCopyCount + threadIdx.x % kCopyCount], 1);
            }
        }
    }
    __syncthreads();

    // Neighbouring threads start at different copies, to keep out of each other's banks.
    unsigned count = 0;
    for (int copy = 0; copy < kCopyCount; ++copy) {
        count += copies[threadIdx.x * kCopyCount + (copy + threadIdx.x / 2) % kCopyCount];
    }
    if (count > 0) {
        atomicAdd(&histograms[threadIdx.x], count);
    }
}

// A status is 0 until its tile publishes. Then it is the tile's own count plus 1, and later this
// bit with the place at which the next tile's keys start. A place is under 2^31, as n is an int.
constexpr unsigned kPrefixBit = 0x80000000;

// What the kernel of one pass is given.
struct Sweep {
    const unsigned* from;
    unsigned* to;
    int n;
    int pass;
    const unsigned* histogram;
    volatile unsigned* statuses;  // for each tile, one for each digit
    unsigned* ticketCount;
    int smCount;

    // By ticket, so that every tile that this block may wait for has started.
    __device__ int drawTile() const {
        __shared__ int tile;
        if (threadIdx.x == 0) {
            tile = atomicAdd(ticketCount, 1);
        }
        __syncthreads();
        return tile;
    }

    // The whole block calls this, with each digit's count. The first tile's keys start where the
    // digit does, so it publishes a prefix at once, and every look-back ends there at the latest.
    __device__ void publishCount(int tile, unsigned count) const {
        unsigned status = count + 1;
        if (tile == 0) {
            const unsigned all = threadIdx.x < kDigitCount ? histogram[threadIdx.x] : 0;
            status = kPrefixBit | (sumOfEarlierThreads(all) + count);
            __syncthreads();
        }
        if (threadIdx.x < kDigitCount) {
            statuses[tile * kDigitCount + threadIdx.x] = status;
        }
    }

    // Thread d gets the place at which this tile's keys with digit d start.
    __device__ unsigned lookBack(int tile, unsigned count) const {
        if (tile == 0) {
            return (statuses[threadIdx.x] - count) & ~kPrefixBit;
        }
        unsigned start = 0;
        unsigned status = 0;
        for (int other = tile - 1; status < kPrefixBit; --other) {
            do {
                status = statuses[other * kDigitCount + threadIdx.x];
            } while (status == 0);
            start += status - (status < kPrefixBit ? 1 : kPrefixBit);
        }
        statuses[tile * kDigitCount + threadIdx.x] = kPrefixBit | (start + count);
        return start;
    }
};

inline int deviceAttribute(cudaDeviceAttr what) {
    int value = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, what, 0));
    return value;
}

// A kernel that wants over 48 KB of shared memory must ask for it.
template <typename Kernel>
void allowSharedBytes(Kernel kernel, int bytes) {
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

// The kernel gets room for one tile in dynamic shared memory.
static void sortInSweeps(void (*kernel)(Sweep), int blockSize, int rowCount, const unsigned* in,
                         unsigned* out, int n) {
    const int tileSize = blockSize * rowCount;
    const int tileCount = (n - 1) / tileSize + 1;
    const int smCount = deviceAttribute(cudaDevAttrMultiProcessorCount);

    // One memset clears the histograms, the tickets and the statuses. A warp's worth of room for
    // the tickets keeps the statuses aligned.
    const size_t statusCount = (size_t)tileCount * kDigitCount;
    const size_t zeroCount = kBinCount + kWarpSize + kPassCount * statusCount;
    unsigned* spare = allocateScratch<unsigned>(n);
    unsigned* histograms = allocateScratch<unsigned>(zeroCount);
    unsigned* tickets = histograms + kBinCount;
    unsigned* statuses = tickets + kWarpSize;
    CUDA_CHECK(cudaMemsetAsync(histograms, 0, zeroCount * sizeof(unsigned)));

    const int roundCount = (n - 1) / (kHistogramThreads * kHistogramRows) + 1;
    allowSharedBytes(histogramKernel, kHistogramBytes);
    histogramKernel<<<std::min(roundCount, 2 * smCount), kHistogramThreads, kHistogramBytes>>>(
        in, histograms, n);

    const int tileBytes = tileSize * sizeof(unsigned);
    allowSharedBytes(kernel, tileBytes);
    const unsigned* from = in;
    for (int pass = 0; pass < kPassCount; ++pass) {
        unsigned* to = pass % 2 == 0 ? spare : out;
        kernel<<<tileCount, blockSize, tileBytes>>>(
            {from, to, n, pass, histograms + pass * kDigitCount, statuses + pass * statusCount,
             tickets + pass, smCount});
        from = to;
    }
    CUDA_CHECK(cudaGetLastError());
    freeScratch(histograms);
    freeScratch(spare);
}
