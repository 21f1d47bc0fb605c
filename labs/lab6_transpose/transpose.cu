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

    // End of TODO 1.

    // TODO 2: Copy the tile into shared memory, with each warp reading along a row of `in`.

    // End of TODO 2.

    // TODO 3: Copy the tile's columns to `out`, with each warp writing along a row of `out`.

    // End of TODO 3.
}

// in and out point to device memory.
void launchTranspose(const float* in, float* out, int height, int width) {
    // TODO 4: Launch one block for each tile, and check the launch.

    // End of TODO 4.
}
