// Lab 10, a split for each bit: 32 passes, each of which counts, scans and moves the keys.
//
// These are the lab's kernels, with scratch memory from a pool in place of cudaMalloc.
#include "radix_sort.h"
#include "runtime/scratch.h"

// A block takes one tile of this many keys, with a thread for each.
constexpr int kBlockSize = 256;
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kKeyBits = 32;

// Whether keys[i] exists, and has a 0 in this bit.
__device__ bool hasZero(const unsigned* keys, int i, int n, int bit) {
    return i < n && ((keys[i] >> bit) & 1) == 0;
}

// Stores how many keys of tile t have a 0 in this bit in zeroCounts[t].
__global__ void countKernel(const unsigned* keys, unsigned* zeroCounts, int n, int bit) {
    // A thread past the end must reach this barrier too, and counts as no zero.
    const int zeros =
        __syncthreads_count(hasZero(keys, blockIdx.x * kBlockSize + threadIdx.x, n, bit));
    if (threadIdx.x == 0) {
        zeroCounts[blockIdx.x] = zeros;
    }
}

// An inclusive scan in place. Launch it as one block of kBlockSize threads. There is only a count
// for each tile, so that block walks along them all, and carries its sum from round to round.
__global__ void scanCountsKernel(unsigned* counts, int length) {
    __shared__ unsigned warpEnds[kBlockSize / kWarpSize];
    const unsigned lane = threadIdx.x % kWarpSize;
    unsigned carried = 0;
    for (int start = 0; start < length; start += kBlockSize) {
        const int at = start + threadIdx.x;
        unsigned sum = at < length ? counts[at] : 0;
        for (unsigned gap = 1; gap < kWarpSize; gap *= 2) {
            const unsigned below = __shfl_up_sync(kAllLanes, sum, gap);
            sum += lane >= gap ? below : 0;
        }
        if (lane == kWarpSize - 1) {
            warpEnds[threadIdx.x / kWarpSize] = sum;
        }
        __syncthreads();
        for (unsigned warp = 0; warp < kBlockSize / kWarpSize; ++warp) {
            if (warp == threadIdx.x / kWarpSize && at < length) {
                counts[at] = carried + sum;
            }
            carried += warpEnds[warp];
        }
        __syncthreads();
    }
}

// How many of the block's threads before this one have isSet. All of the block must call it.
__device__ int countBefore(bool isSet) {
    __shared__ int warpCounts[kBlockSize / kWarpSize];
    const int lane = threadIdx.x % kWarpSize;
    const int warp = threadIdx.x / kWarpSize;
    const unsigned votes = __ballot_sync(kAllLanes, isSet);
    if (lane == 0) {
        warpCounts[warp] = __popc(votes);
    }
    // This mask has a bit for each lane below this one.
    int count = __popc(votes & ((1U << lane) - 1));

    // Wait until every warp has stored its count.
    __syncthreads();
    for (int earlier = 0; earlier < warp; ++earlier) {
        count += warpCounts[earlier];
    }
    return count;
}

// Moves the keys with a 0 in this bit to the front of `to`, and the others behind them. Each group
// keeps its order. scannedZeros[t] is the number of zeros in the tiles from 0 to t.
__global__ void splitKernel(const unsigned* from, unsigned* to, const unsigned* scannedZeros, int n,
                            int bit) {
    const int i = blockIdx.x * kBlockSize + threadIdx.x;
    const bool isZero = hasZero(from, i, n, bit);
    const int inEarlierTiles = blockIdx.x > 0 ? scannedZeros[blockIdx.x - 1] : 0;
    const int zerosBefore = inEarlierTiles + countBefore(isZero);
    if (i < n) {
        // Whichever of the i earlier keys are not zeros are ones.
        const int onesBefore = i - zerosBefore;
        const int allZeros = scannedZeros[gridDim.x - 1];
        to[isZero ? zerosBefore : allZeros + onesBefore] = from[i];
    }
}

// in and out point to device memory.
void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    const int tileCount = (n - 1) / kBlockSize + 1;
    unsigned* zeroCounts = allocateScratch<unsigned>(tileCount);
    unsigned* spare = allocateScratch<unsigned>(n);

    const unsigned* from = in;
    for (int bit = 0; bit < kKeyBits; ++bit) {
        // A pass cannot work in place, so two arrays take turns. The last bit, 31, is odd.
        unsigned* to = bit % 2 == 0 ? spare : out;
        countKernel<<<tileCount, kBlockSize>>>(from, zeroCounts, n, bit);
        scanCountsKernel<<<1, kBlockSize>>>(zeroCounts, tileCount);
        splitKernel<<<tileCount, kBlockSize>>>(from, to, zeroCounts, n, bit);
        CUDA_CHECK(cudaGetLastError());
        from = to;
    }
    freeScratch(spare);
    freeScratch(zeroCounts);
}
