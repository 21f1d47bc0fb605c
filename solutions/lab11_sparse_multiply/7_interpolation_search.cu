// Lab 11, interpolation search: a tile's row is guessed from how far along the path it lies.
//
// A binary search of 16 million rows waits for 24 loads, one after another, and the multiply cannot
// start until it is over. But a step that is 30% of the way along the path is usually about 30% of
// the way down the rows. If the rows are all alike, that first guess is right.
#include "runtime/scratch.h"
#include "sparse_multiply.h"

constexpr int kBlockSize = 256;
constexpr int kSearchers = 64;  // threads in a block of the first kernel
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kVectorWidth = 4;  // nonzeros for each thread
constexpr int kWarpPlaces = kWarpSize * kVectorWidth;
constexpr int kPlaceCount = kBlockSize * kVectorWidth;
// The places begin at a multiple of 4 nonzeros, so up to 3 of them come before the tile does.
constexpr int kTileSteps = kPlaceCount - kVectorWidth;

// The path has under 2^32 steps, so an unsigned can number them.
__device__ unsigned firstStepOf(CsrMatrix a, int row) {
    return (unsigned)a.rowStarts[row] + row;
}

// The row that a step belongs to. The end of the path gives a.height.
__device__ int rowOfStep(CsrMatrix a, unsigned step) {
    // Row `low` begins at or before the step, and row `high` after it.
    int low = 0;
    int high = a.height;
    unsigned lowStep = 0;
    unsigned highStep = (unsigned)a.height + a.nonzeros;
    if (step == highStep) {
        return a.height;
    }
    while (high - low > 1) {
        const float share = (float)(step - lowStep) / (float)(highStep - lowStep);
        const int guess = low + min((int)(share * (high - low)), high - low - 1);
        // The row after the guess can prove it right. The middle one at least halves the range, so
        // no matrix takes more rounds than a binary search. All three loads are in flight together.
        const int rows[] = {guess, guess + 1, low + (high - low) / 2};
        const unsigned steps[] = {firstStepOf(a, rows[0]), firstStepOf(a, rows[1]),
                                  firstStepOf(a, rows[2])};
        for (int j = 0; j < 3; ++j) {
            if (steps[j] <= step && rows[j] > low) {
                low = rows[j];
                lowStep = steps[j];
            } else if (steps[j] > step && rows[j] < high) {
                high = rows[j];
                highStep = steps[j];
            }
        }
    }
    return low;
}

__device__ unsigned firstStepOfTile(CsrMatrix a, int tile) {
    return min((size_t)tile * kTileSteps, (size_t)a.height + a.nonzeros);
}

// A thread finds the row in which a tile begins. One more does so for the end of the path.
__global__ void partitionKernel(CsrMatrix a, int* tileRows, int tileCount, float* y) {
    const int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile > tileCount) {
        return;
    }
    const int row = rowOfStep(a, firstStepOfTile(a, tile));
    tileRows[tile] = row;
    // Such rows are the only ones that tiles share, and add to. The first tile in each clears it.
    if (row < a.height && (tile == 0 || firstStepOfTile(a, tile - 1) < firstStepOf(a, row))) {
        y[row] = 0.0f;
    }
}

// A block's piece of the path. Other tiles may have a part of firstRow, and of nextRow.
struct Tile {
    int firstRow;
    int nextRow;     // in which the next tile begins
    int rowCount;    // with both of those, if the matrix has them
    int start, end;  // of its nonzeros
};

__device__ Tile tileOfBlock(CsrMatrix a, const int* tileRows) {
    const int row = tileRows[blockIdx.x];
    const int nextRow = tileRows[blockIdx.x + 1];
    const int start = firstStepOfTile(a, blockIdx.x) - row;
    const int end = firstStepOfTile(a, blockIdx.x + 1) - nextRow;
    return {row, nextRow, min(nextRow, a.height - 1) - row + 1, start, end};
}

__device__ void storeSum(float sum, int row, Tile tile, float* y) {
    if (row == tile.firstRow || row == tile.nextRow) {
        atomicAdd(&y[row], sum);
    } else {
        y[row] = sum;
    }
}

// Four nonzeros from i on, where i is a multiple of 4. Any past the matrix's end are zeros.
__device__ void loadFour(CsrMatrix a, int i, int4& columns, float4& values) {
    const int left = a.nonzeros - i;
    if (left >= kVectorWidth) {
        // The matrix is read only once. __ldcs tells the caches so, and they keep x instead.
        columns = __ldcs((const int4*)&a.columns[i]);
        values = __ldcs((const float4*)&a.values[i]);
    } else {
        columns = {a.columns[i], left > 1 ? a.columns[i + 1] : 0, left > 2 ? a.columns[i + 2] : 0,
                   0};
        values = {a.values[i], left > 1 ? a.values[i + 1] : 0, left > 2 ? a.values[i + 2] : 0, 0};
    }
}

// Running sums over the 128 places of a warp, which start again wherever a row starts.
__device__ float4 segmentedScan(float4 sums, uchar4 starts) {
    sums.y += starts.y ? 0.0f : sums.x;
    sums.z += starts.z ? 0.0f : sums.y;
    sums.w += starts.w ? 0.0f : sums.z;

    // The lanes scan their last sums. None reaches back past the nearest lane with a start, or past
    // lane 0. Shifting the caller's bit to the top lets __clz count the lanes back to that one.
    const int lane = threadIdx.x % kWarpSize;
    const unsigned stops = __ballot_sync(kAllLanes, starts.x | starts.y | starts.z | starts.w) | 1;
    const int reach = __clz(stops << (kWarpSize - 1 - lane));
    for (int offset = 1; offset < kWarpSize; offset *= 2) {
        const float earlier = __shfl_up_sync(kAllLanes, sums.w, offset);
        sums.w += offset <= reach ? earlier : 0.0f;
    }

    // What the lane before has summed goes into this lane's places, up to its first start.
    const float carry = __shfl_up_sync(kAllLanes, sums.w, 1);
    if (lane > 0) {
        sums.x += starts.x ? 0.0f : carry;
        sums.y += starts.x | starts.y ? 0.0f : carry;
        sums.z += starts.x | starts.y | starts.z ? 0.0f : carry;
    }
    return sums;
}

__global__ void sparseMultiplyKernel(CsrMatrix a, const int* tileRows, const float* __restrict__ x,
                                     float* y) {
    __shared__ __align__(4) unsigned char startsARow[kPlaceCount];
    __shared__ __align__(16) float sums[kPlaceCount];
    const Tile tile = tileOfBlock(a, tileRows);
    const int origin = tile.start - tile.start % kVectorWidth;  // the nonzero in place 0
    const int place = threadIdx.x * kVectorWidth;

    *(uchar4*)&startsARow[place] = {};
    // Any thread may mark any place, so all of them must be clear first.
    __syncthreads();

    // A few of these may be another tile's, but no row of this one reads their products.
    int4 columns = {};
    float4 values = {};
    if (place < tile.end - origin) {
        loadFour(a, origin + place, columns, values);
    }
    // The rows are marked while those loads are in flight.
    // A thread seldom has more than one row, so unrolling these loops would only cost registers.
#pragma unroll 1
    for (int k = threadIdx.x; k < tile.rowCount; k += kBlockSize) {
        const int start = max(a.rowStarts[tile.firstRow + k], tile.start) - origin;
        const int end = min(a.rowStarts[tile.firstRow + k + 1], tile.end) - origin;
        if (start < end) {
            startsARow[start] = 1;
        }
    }
    const float4 products = {values.x * x[columns.x], values.y * x[columns.y],
                             values.z * x[columns.z], values.w * x[columns.w]};
    // The scan reads other threads' marks, and then the rows read other threads' sums.
    __syncthreads();

    *(float4*)&sums[place] = segmentedScan(products, *(const uchar4*)&startsARow[place]);
    __syncthreads();

#pragma unroll 1
    for (int k = threadIdx.x; k < tile.rowCount; k += kBlockSize) {
        const int start = max(a.rowStarts[tile.firstRow + k], tile.start) - origin;
        const int end = min(a.rowStarts[tile.firstRow + k + 1], tile.end) - origin;
        // Each warp scanned by itself, so a row also takes the last sum of every warp that it
        // leaves.
        float sum = start < end ? sums[end - 1] : 0.0f;
#pragma unroll 1
        for (int last = start | (kWarpPlaces - 1); last < end - 1; last += kWarpPlaces) {
            sum += sums[last];
        }
        storeSum(sum, tile.firstRow + k, tile, y);
    }
}

void multiplyInTiles(CsrMatrix a, const float* x, float* y) {
    const int tileCount = ((size_t)a.height + a.nonzeros - 1) / kTileSteps + 1;
    int* tileRows = allocateScratch<int>(tileCount + 1);
    partitionKernel<<<tileCount / kSearchers + 1, kSearchers>>>(a, tileRows, tileCount, y);
    sparseMultiplyKernel<<<tileCount, kBlockSize>>>(a, tileRows, x, y);
    CUDA_CHECK(cudaGetLastError());
    freeScratch(tileRows);
}

#ifndef ABOVE_RUNG_7
void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    multiplyInTiles(a, x, y);
}
#endif
