// Lab 11, a thread for each row: the CPU's loop, with the rows shared out.
//
// Neighbouring lanes read a whole row apart, and a warp takes as long as its longest row.
#include "sparse_multiply.h"

constexpr int kBlockSize = 256;

__global__ void sparseMultiplyKernel(CsrMatrix a, const float* x, float* y) {
    const int row = blockIdx.x * kBlockSize + threadIdx.x;
    if (row >= a.height) {
        return;
    }
    const int end = a.rowStarts[row + 1];
    float sum = 0.0f;
    for (int i = a.rowStarts[row]; i < end; ++i) {
        sum += a.values[i] * x[a.columns[i]];
    }
    y[row] = sum;
}

void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    sparseMultiplyKernel<<<(a.height - 1) / kBlockSize + 1, kBlockSize>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
