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
    // BEGIN SOLUTION
    if (row >= 0 && row < height && column >= 0 && column < width) {
        return image[(size_t)row * width + column];
    }
    // END SOLUTION
    return 0.0f;
}

__global__ void convolutionKernel(const float* image, float* out, int height, int width,
                                  int radius) {
    // TODO 2: Find where this block's tile starts, and load it with its halo into shared memory.
    // BEGIN SOLUTION
    // The blocks are in one line, and take the tiles in reading order.
    const int firstRow = blockIdx.x / tileCount(width, kTileWidth) * kTileHeight;
    const int firstColumn = blockIdx.x % tileCount(width, kTileWidth) * kTileWidth;

    // tile[0][0] is the pixel that lies `radius` above and `radius` to the left of the tile's
    // first. There are more pixels than threads, so the block steps across them in both directions.
    __shared__ float tile[kTileHeight + 2 * kMaxRadius][kTileWidth + 2 * kMaxRadius];
    for (int y = threadIdx.y; y < kTileHeight + 2 * radius; y += kTileHeight) {
        for (int x = threadIdx.x; x < kTileWidth + 2 * radius; x += kTileWidth) {
            tile[y][x] =
                pixelOrZero(image, height, width, firstRow - radius + y, firstColumn - radius + x);
        }
    }
    // END SOLUTION

    // TODO 3: Add up this thread's weighted pixels from the tile, and store the sum.
    // BEGIN SOLUTION
    // Each thread reads pixels that its neighbours have loaded.
    __syncthreads();

    // Only now may the threads outside the image leave: until here they had pixels to load.
    const int row = firstRow + threadIdx.y;
    const int column = firstColumn + threadIdx.x;
    if (row < height && column < width) {
        const int side = 2 * radius + 1;
        float sum = 0.0f;
        for (int i = 0; i < side; ++i) {
            for (int j = 0; j < side; ++j) {
                sum += weights[i * side + j] * tile[threadIdx.y + i][threadIdx.x + j];
            }
        }
        out[(size_t)row * width + column] = sum;
    }
    // END SOLUTION
}

// image, filter and out point to device memory.
void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    // TODO 4: Copy the filter into `weights`, launch one block for each tile, and check both.
    // BEGIN SOLUTION
    // Every call may bring another filter. It is on the device already, so the copy stays there.
    const int side = 2 * radius + 1;
    CUDA_CHECK(cudaMemcpyToSymbol(weights, filter, side * side * sizeof(float), 0,
                                  cudaMemcpyDeviceToDevice));

    const int blockCount = tileCount(height, kTileHeight) * tileCount(width, kTileWidth);
    convolutionKernel<<<blockCount, dim3(kTileWidth, kTileHeight)>>>(image, out, height, width,
                                                                     radius);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
