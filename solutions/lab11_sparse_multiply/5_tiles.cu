// Lab 11, tiles of the merge path: a whole block takes each piece of it, so the loads coalesce.
//
// A first kernel finds the row in which each tile begins. In the second, a block's threads take the
// tile's nonzeros in turn, whatever rows they are in, and leave the products in shared memory. Only
// then are they added up by rows: a short row by one lane, and a long one by a whole warp.
#include "runtime/scratch.h"
#include "sparse_multiply.h"

constexpr int kBlockSize = 256;
constexpr int kSearchers = 64;  // threads in a block of the first kernel
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kThreadSteps = 8;
constexpr int kTileSteps = kBlockSize * kThreadSteps;

// The path has under 2^32 steps, so an unsigned can number them.
__device__ unsigned firstStepOf(CsrMatrix a, int row) {
    return (unsigned)a.rowStarts[row] + row;
}

// The row that a step belongs to, by binary search. The end of the path gives a.height.
__device__ int rowOfStep(CsrMatrix a, unsigned step) {
    int low = 0;
    int high = a.height;
    while (low < high) {
        const int middle = high - (high - low) / 2;
        if (firstStepOf(a, middle) <= step) {
            low = middle;
        } else {
            high = middle - 1;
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

// Each lane gets the sum of products[start] up to products[end], for its own start and end.
__device__ float sumOfEachLane(const float* products, int start, int end) {
    const int lane = threadIdx.x % kWarpSize;
    const bool isLong = end - start > kWarpSize;
    float sum = 0.0f;
    for (int i = start; i < end && !isLong; ++i) {
        sum += products[i];
    }
    // The warp helps each lane that has a long row, lowest first. x & (x - 1) clears x's lowest
    // bit.
    for (unsigned left = __ballot_sync(kAllLanes, isLong); left != 0; left &= left - 1) {
        const int owner = __ffs(left) - 1;
        const int ownersEnd = __shfl_sync(kAllLanes, end, owner);
        float part = 0.0f;
        for (int i = __shfl_sync(kAllLanes, start, owner) + lane; i < ownersEnd; i += kWarpSize) {
            part += products[i];
        }
        for (int offset = kWarpSize / 2; offset > 0; offset /= 2) {
            part += __shfl_xor_sync(kAllLanes, part, offset);
        }
        sum = lane == owner ? part : sum;
    }
    return sum;
}

__global__ void sparseMultiplyKernel(CsrMatrix a, const int* tileRows, const float* x, float* y) {
    __shared__ float products[kTileSteps];
    const Tile tile = tileOfBlock(a, tileRows);

    // A load stalls a thread only when its value is used, so all of a kind are asked for at once.
    // A place past the tile's last nonzero gets 0 * x[0], which no row reads.
    int columns[kThreadSteps] = {};
    float values[kThreadSteps] = {};
    for (int j = 0; j < kThreadSteps; ++j) {
        const int i = j * kBlockSize + threadIdx.x;
        if (i < tile.end - tile.start) {
            columns[j] = a.columns[tile.start + i];
            values[j] = a.values[tile.start + i];
        }
    }
    for (int j = 0; j < kThreadSteps; ++j) {
        products[j * kBlockSize + threadIdx.x] = values[j] * x[columns[j]];
    }
    // A row's products come from other threads.
    __syncthreads();

    // The warps share the rows equally, so that all of them work even if the rows are few and long.
    const int rowsPerWarp = (tile.rowCount - 1) / (kBlockSize / kWarpSize) + 1;
    const int warpStart = threadIdx.x / kWarpSize * rowsPerWarp;
    const int warpEnd = min(warpStart + rowsPerWarp, tile.rowCount);
    for (int first = warpStart; first < warpEnd; first += kWarpSize) {
        const int k = first + threadIdx.x % kWarpSize;
        int start = 0;
        int end = 0;
        if (k < warpEnd) {
            start = max(a.rowStarts[tile.firstRow + k], tile.start) - tile.start;
            end = min(a.rowStarts[tile.firstRow + k + 1], tile.end) - tile.start;
        }
        const float sum = sumOfEachLane(products, start, end);
        if (k < warpEnd) {
            storeSum(sum, tile.firstRow + k, tile, y);
        }
    }
}

void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    const int tileCount = ((size_t)a.height + a.nonzeros - 1) / kTileSteps + 1;
    int* tileRows = allocateScratch<int>(tileCount + 1);
    partitionKernel<<<tileCount / kSearchers + 1, kSearchers>>>(a, tileRows, tileCount, y);
    sparseMultiplyKernel<<<tileCount, kBlockSize>>>(a, tileRows, x, y);
    CUDA_CHECK(cudaGetLastError());
    freeScratch(tileRows);
}
