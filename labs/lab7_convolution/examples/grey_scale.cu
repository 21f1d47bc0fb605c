// A worked program: a colour picture to grey, with a thread for each pixel.
//
//     make sim SRC=labs/lab7_convolution/examples/grey_scale.cu
//
// Each output depends on one input, as in lab 0. What is new is a grid in two dimensions whose
// threads each take three neighbouring bytes.
#include <cmath>
#include <cstdio>

#include "example.h"

constexpr int kHeight = 21;  // No multiples of the block's sides, so that the guard has work to do.
constexpr int kWidth = 70;
constexpr int kChannels = 3;  // A pixel is a byte each of red, green and blue, in that order.

// The eye is most sensitive to green. The weights add up to 1,000, and the 500 rounds to nearest.
__global__ void greyKernel(const unsigned char* colour, unsigned char* grey, int height,
                           int width) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < height && column < width) {
        const int pixel = row * width + column;
        const unsigned char* rgb = &colour[kChannels * pixel];
        grey[pixel] = (299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2] + 500) / 1000;
    }
}

int main() {
    // Bands of pure red, green and blue, which grow brighter to the right.
    unsigned char colour[kHeight][kWidth][kChannels] = {};
    for (int row = 0; row < kHeight; ++row) {
        for (int column = 0; column < kWidth; ++column) {
            colour[row][column][row * kChannels / kHeight] = 255 * column / (kWidth - 1);
        }
    }

    unsigned char grey[kHeight][kWidth];
    unsigned char* colourOnDevice = nullptr;
    unsigned char* greyOnDevice = nullptr;
    check(cudaMalloc(&colourOnDevice, sizeof colour));
    check(cudaMalloc(&greyOnDevice, sizeof grey));
    check(cudaMemcpy(colourOnDevice, colour, sizeof colour, cudaMemcpyHostToDevice));

    const dim3 block(32, 8);
    const dim3 grid((kWidth - 1) / block.x + 1, (kHeight - 1) / block.y + 1);
    greyKernel<<<grid, block>>>(colourOnDevice, greyOnDevice, kHeight, kWidth);
    check(cudaGetLastError());

    check(cudaMemcpy(grey, greyOnDevice, sizeof grey, cudaMemcpyDeviceToHost));
    check(cudaFree(colourOnDevice));
    check(cudaFree(greyOnDevice));

    draw(&grey[0][0], kHeight, kWidth);
    printf("Full red, green and blue become %d, %d and %d.\n", grey[0][kWidth - 1],
           grey[kHeight / 2][kWidth - 1], grey[kHeight - 1][kWidth - 1]);
    int wrong = 0;
    for (int row = 0; row < kHeight; ++row) {
        for (int column = 0; column < kWidth; ++column) {
            const unsigned char* rgb = colour[row][column];
            const double exact = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
            wrong += fabs(grey[row][column] - exact) > 0.5001;
        }
    }
    return verdict(wrong, kHeight * kWidth);
}
