// Lab 6, naive: each thread moves one float straight from `in` to `out`.
//
// A warp loads 32 neighbouring floats, which is 4 sectors. It stores them a whole row of `out`
// apart, which is 32 sectors, and each of those gets only 4 of its 32 bytes.
#include "transpose.h"

constexpr int kBlockColumns = 32;
constexpr int kBlockRows = 8;

__global__ void transposeKernel(const float* in, float* out, int height, int width) {
    const int blocksAcross = (width - 1) / kBlockColumns + 1;
    const int row = blockIdx.x / blocksAcross * kBlockRows + threadIdx.y;
    const int column = blockIdx.x % blocksAcross * kBlockColumns + threadIdx.x;
    if (row < height && column < width) {
        out[(size_t)column * height + row] = in[(size_t)row * width + column];
    }
}

void launchTranspose(const float* in, float* out, int height, int width) {
    const int blockCount = ((height - 1) / kBlockRows + 1) * ((width - 1) / kBlockColumns + 1);
    transposeKernel<<<blockCount, dim3(kBlockColumns, kBlockRows)>>>(in, out, height, width);
    CUDA_CHECK(cudaGetLastError());
}
