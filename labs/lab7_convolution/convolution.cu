// Lab 7: 2-D convolution, with the filter in constant memory and the pixels in a shared tile.
// The handout is labs/lab7_convolution/README.md.
#include "convolution.h"

inline constexpr int kMaxRadius = 7;
inline constexpr int kMaxSide = 2 * kMaxRadius + 1;

// A block has this shape, and computes a tile of `out` of this shape: one pixel for each thread.
inline constexpr int kTileWidth = 32;
inline constexpr int kTileHeight = 16;

// The filter, a row after a row as in global memory. A small one uses only the start of the array.
__constant__ float weights[kMaxSide * kMaxSide];

// How many tiles of `tileSize` pixels it takes to cover `size` pixels.
__host__ __device__ int tileCount(int size, int tileSize) {
    return (size - 1) / tileSize + 1;
}

__device__ float pixelOrZero(const float* image, int height, int width, int row, int column) {
    // TODO 1: Return the pixel if it is inside the image. row and column may be negative.

    // End of TODO 1.
    return 0.0f;
}

__global__ void convolutionKernel(const float* image, float* out, int height, int width,
                                  int radius) {
    // TODO 2: Find where this block's tile starts, and load it with its halo into shared memory.

    // End of TODO 2.

    // TODO 3: Add up this thread's weighted pixels from the tile, and store the sum.

    // End of TODO 3.
}

// image, filter and out point to device memory.
void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    // TODO 4: Copy the filter into `weights`, launch one block for each tile, and check both.

    // End of TODO 4.
}
