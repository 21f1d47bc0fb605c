// A worked program: a box blur, in which each pixel becomes the mean of the square round it.
//
//     make sim SRC=labs/lab7_convolution/examples/box_blur.cu
//
// Each output now depends on many inputs, and neighbouring threads want mostly the same ones. This
// kernel lets every thread load its own. The lab is about sharing them.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "example.h"

constexpr int kHeight = 21;
constexpr int kWidth = 70;
constexpr int kRadius = 2;

// Near an edge, part of the square is outside. This takes the mean of the part that is inside.
__global__ void blurKernel(const unsigned char* in, unsigned char* out, int height, int width) {
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= height || column >= width) {
        return;  // There is no barrier below, so a thread may leave.
    }
    int sum = 0;
    int count = 0;
    for (int y = row - kRadius; y <= row + kRadius; ++y) {
        for (int x = column - kRadius; x <= column + kRadius; ++x) {
            if (y >= 0 && y < height && x >= 0 && x < width) {
                sum += in[y * width + x];
                ++count;
            }
        }
    }
    // `out` must be another array than `in`, where the neighbours are still reading.
    out[row * width + column] = (sum + count / 2) / count;
}

int blurredOnCpu(const unsigned char in[kHeight][kWidth], int row, int column) {
    double sum = 0;
    int count = 0;
    for (int y = std::max(row - kRadius, 0); y <= std::min(row + kRadius, kHeight - 1); ++y) {
        for (int x = std::max(column - kRadius, 0); x <= std::min(column + kRadius, kWidth - 1);
             ++x) {
            sum += in[y][x];
            ++count;
        }
    }
    return (int)lround(sum / count);
}

int main() {
    // A chessboard whose squares are 7 pixels high and 14 wide.
    unsigned char in[kHeight][kWidth];
    for (int row = 0; row < kHeight; ++row) {
        for (int column = 0; column < kWidth; ++column) {
            in[row][column] = (row / 7 + column / 14) % 2 == 0 ? 255 : 0;
        }
    }

    unsigned char out[kHeight][kWidth];
    unsigned char* inOnDevice = nullptr;
    unsigned char* outOnDevice = nullptr;
    check(cudaMalloc(&inOnDevice, sizeof in));
    check(cudaMalloc(&outOnDevice, sizeof out));
    check(cudaMemcpy(inOnDevice, in, sizeof in, cudaMemcpyHostToDevice));

    const dim3 block(32, 8);
    const dim3 grid((kWidth - 1) / block.x + 1, (kHeight - 1) / block.y + 1);
    blurKernel<<<grid, block>>>(inOnDevice, outOnDevice, kHeight, kWidth);
    check(cudaGetLastError());

    check(cudaMemcpy(out, outOnDevice, sizeof out, cudaMemcpyDeviceToHost));
    check(cudaFree(inOnDevice));
    check(cudaFree(outOnDevice));

    draw(&out[0][0], kHeight, kWidth);
    printf("Across an edge: %d %d %d %d %d %d\n", out[0][11], out[0][12], out[0][13], out[0][14],
           out[0][15], out[0][16]);
    int wrong = 0;
    for (int row = 0; row < kHeight; ++row) {
        for (int column = 0; column < kWidth; ++column) {
            wrong += out[row][column] != blurredOnCpu(in, row, column);
        }
    }
    return verdict(wrong, kHeight * kWidth);
}
