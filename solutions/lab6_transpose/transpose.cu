// Lab 6: transpose a matrix through a tile in shared memory, so that loads and stores both
// coalesce. The handout is labs/lab6_transpose/README.md.
#include "transpose.h"

// A block moves one square tile. It has a thread for each column of the tile but only kBlockRows
// rows of threads, so each thread moves kTileWidth / kBlockRows floats.
inline constexpr int kTileWidth = 32;
inline constexpr int kBlockRows = 8;

// How many tiles it takes to cover `size` elements.
__host__ __device__ int tileCount(int size) {
    return (size - 1) / kTileWidth + 1;
}

__global__ void transposeKernel(const float* in, float* out, int height, int width) {
    // TODO 1: Find the row and the column of `in` at which this block's tile starts.
    // BEGIN SOLUTION
    // The blocks are in one line, and take the tiles in reading order.
    const int firstRow = blockIdx.x / tileCount(width) * kTileWidth;
    const int firstColumn = blockIdx.x % tileCount(width) * kTileWidth;
    // END SOLUTION

    // TODO 2: Copy the tile into shared memory, with each warp reading along a row of `in`.
    // BEGIN SOLUTION
    // With one unused float after each row, the 32 floats of a column lie in 32 different banks.
    __shared__ float tile[kTileWidth][kTileWidth + 1];
    for (int y = threadIdx.y; y < kTileWidth; y += kBlockRows) {
        const int row = firstRow + y;
        const int column = firstColumn + threadIdx.x;
        if (row < height && column < width) {
            tile[y][threadIdx.x] = in[(size_t)row * width + column];
        }
    }
    // END SOLUTION

    // TODO 3: Copy the tile's columns to `out`, with each warp writing along a row of `out`.
    // BEGIN SOLUTION
    // A thread stores floats that other threads have loaded, so the tile must be full first.
    __syncthreads();
    for (int y = threadIdx.y; y < kTileWidth; y += kBlockRows) {
        // The tile's corner is mirrored, but threadIdx.x still runs along a row.
        const int outRow = firstColumn + y;
        const int outColumn = firstRow + threadIdx.x;
        if (outRow < width && outColumn < height) {
            out[(size_t)outRow * height + outColumn] = tile[threadIdx.x][y];
        }
    }
    // END SOLUTION
}

// in and out point to device memory.
void launchTranspose(const float* in, float* out, int height, int width) {
    // TODO 4: Launch one block for each tile, and check the launch.
    // BEGIN SOLUTION
    const int blockCount = tileCount(height) * tileCount(width);
    transposeKernel<<<blockCount, dim3(kTileWidth, kBlockRows)>>>(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
