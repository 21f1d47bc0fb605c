// Lab 10, wider digits: a pass sorts by 8 bits, so there are 4 passes in place of 32.
//
// A tile now has 256 counts, and a key's place is found as digits.cuh describes.
#include "digits.cuh"
#include "runtime/scratch.h"

constexpr int kBlockSize = kDigitCount;
constexpr int kRowCount = 15;  // keys for each thread
constexpr int kTileSize = kBlockSize * kRowCount;

// The table has a row for each digit, and a column for each tile.
__global__ void countKernel(const unsigned* from, unsigned* table, int n, int pass) {
    __shared__ Counters<kBlockSize> counters;
    unsigned keys[kRowCount];
    loadRows(keys, from + blockIdx.x * kTileSize, n - blockIdx.x * kTileSize);
    countRows(counters, keys, pass);
    // Padding is counted too. That does no harm, as no key comes after the table's last entry.
    table[threadIdx.x * gridDim.x + blockIdx.x] = counters.total();
}

// Block d makes an exclusive scan of row d, in place, and stores its total.
__global__ void scanRowsKernel(unsigned* table, unsigned* digitTotals, int tileCount) {
    __shared__ unsigned carried;
    unsigned* row = table + blockIdx.x * tileCount;
    unsigned earlierRounds = 0;
    for (int first = 0; first < tileCount; first += kBlockSize) {
        const int tile = first + threadIdx.x;
        const unsigned count = tile < tileCount ? row[tile] : 0;
        const unsigned sum = earlierRounds + sumOfEarlierThreads(count);
        if (tile < tileCount) {
            row[tile] = sum;
        }
        if (threadIdx.x == kBlockSize - 1) {
            carried = sum + count;
        }
        __syncthreads();
        earlierRounds = carried;
    }
    if (threadIdx.x == 0) {
        digitTotals[blockIdx.x] = earlierRounds;
    }
}

__global__ void scatterKernel(const unsigned* from, unsigned* to, const unsigned* table,
                              const unsigned* digitTotals, int n, int pass) {
    __shared__ Counters<kBlockSize> counters;
    const int remaining = n - blockIdx.x * kTileSize;
    unsigned keys[kRowCount];
    loadRows(keys, from + blockIdx.x * kTileSize, remaining);

    // This tile's keys with digit d come after all smaller digits, and after earlier tiles' d.
    const unsigned globalStart =
        sumOfEarlierThreads(digitTotals[threadIdx.x]) + table[threadIdx.x * gridDim.x + blockIdx.x];
    countRows(counters, keys, pass);
    counters.startAt(globalStart);
    __syncthreads();

#pragma unroll
    for (int row = 0; row < kRowCount; ++row) {
        const unsigned place = counters.takePlace(digitOf(keys[row], pass));
        if (indexInTile<kRowCount>(row) < remaining) {
            to[place] = keys[row];
        }
    }
}

void launchRadixSort(const unsigned* in, unsigned* out, int n) {
    const int tileCount = (n - 1) / kTileSize + 1;
    unsigned* table = allocateScratch<unsigned>((size_t)kDigitCount * tileCount);
    unsigned* digitTotals = allocateScratch<unsigned>(kDigitCount);
    unsigned* spare = allocateScratch<unsigned>(n);

    const unsigned* from = in;
    for (int pass = 0; pass < kPassCount; ++pass) {
        unsigned* to = pass % 2 == 0 ? spare : out;
        countKernel<<<tileCount, kBlockSize>>>(from, table, n, pass);
        scanRowsKernel<<<kDigitCount, kBlockSize>>>(table, digitTotals, tileCount);
        scatterKernel<<<tileCount, kBlockSize>>>(from, to, table, digitTotals, n, pass);
        CUDA_CHECK(cudaGetLastError());
        from = to;
    }
    freeScratch(spare);
    freeScratch(digitTotals);
    freeScratch(table);
}
