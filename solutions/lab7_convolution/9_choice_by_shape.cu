// Lab 7, choice by shape: small images get small tiles, and thin ones get none.
//
// Large tiles are the most efficient, but 256 by 256 pixels make only 16 of them, and most SMs then
// have nothing to do. A thread also computes its whole strip even if the image is 3 pixels high.
// The limits here suit a large GPU.
#include <algorithm>

#define ABOVE_RUNG_8
#include "8_wide_patches.cu"  // NOLINT(bugprone-suspicious-include)

constexpr size_t kTinyImage = 1 << 14;  // in pixels
constexpr size_t kSmallImage = 1 << 18;
constexpr int kTinySide = 2048;
constexpr int kThinSide = 6;
constexpr int kNarrowSide = 48;
constexpr int kThinThreads = 128;

// A thread for each pixel, in reading order, so that no lane is idle. Most of the filter lies
// outside a thin image, and the loops leave that part out.
__global__ void thinKernel(const float* image, const float* filter, float* out, int height,
                           int width, int radius) {
    const size_t pixel = (size_t)blockIdx.x * kThinThreads + threadIdx.x;
    if (pixel >= (size_t)height * width) {
        return;
    }
    const int row = pixel / width;
    const int column = pixel % width;
    const int side = 2 * radius + 1;
    float sum = 0.0f;
    // The loops count from the filter's corner. Counting from max(-radius, -column) would be as
    // right, but ptxas 13.0 can lose that minus sign when it compiles for capability 9.0.
    for (int i = radius - min(radius, row); i <= radius + min(radius, height - 1 - row); ++i) {
        const float* pixels = &image[(size_t)(row - radius + i) * width];
        for (int j = radius - min(radius, column); j <= radius + min(radius, width - 1 - column);
             ++j) {
            sum += filter[i * side + j] * pixels[column - radius + j];
        }
    }
    out[pixel] = sum;
}

template <int kRadius>
void launchByShape(const float* image, const float* filter, float* out, int height, int width) {
    const size_t pixels = (size_t)height * width;
    const int shortSide = std::min(height, width);
    // After the radius come the block's width and height, and the length of a strip.
    if (pixels <= kTinyImage && std::max(height, width) <= kTinySide) {
        launchStrips<kRadius, 32, 4, 1>(image, filter, out, height, width);
    } else if (shortSide <= kThinSide) {
        const int blockCount = (pixels - 1) / kThinThreads + 1;
        thinKernel<<<blockCount, kThinThreads>>>(image, filter, out, height, width, kRadius);
    } else if (pixels <= kSmallImage || shortSide <= kNarrowSide) {
        launchStrips<kRadius, 32, 4, 4>(image, filter, out, height, width);
    } else {
        launchPatchesOrStrips<kRadius>(image, filter, out, height, width);
    }
}

void launchConvolution(const float* image, const float* filter, float* out, int height, int width,
                       int radius) {
    const Launch byRadius[] = {launchByShape<0>, launchByShape<1>, launchByShape<2>,
                               launchByShape<3>, launchByShape<4>, launchByShape<5>,
                               launchByShape<6>, launchByShape<7>};
    byRadius[radius](image, filter, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
