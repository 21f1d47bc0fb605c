// Lab 11: a sparse matrix times a vector, with a warp for each row.
// The handout is labs/lab11_sparse_multiply/README.md.
#include "sparse_multiply.h"

inline constexpr int kWarpSize = 32;
inline constexpr int kRowsPerBlock = 8;
inline constexpr int kBlockSize = kRowsPerBlock * kWarpSize;

__global__ void sparseMultiplyKernel(CsrMatrix a, const float* x, float* y) {
    // TODO 1: Find this warp's row and this thread's lane. A warp that has no row returns.
    // BEGIN SOLUTION
    const int row = blockIdx.x * kRowsPerBlock + threadIdx.x / kWarpSize;
    const int lane = threadIdx.x % kWarpSize;
    // All the lanes of a warp have the same row, so they return together, and the shuffles below
    // never miss one.
    if (row >= a.height) {
        return;
    }
    // END SOLUTION

    // TODO 2: Add up this lane's share of the row's products.
    // BEGIN SOLUTION
    // The lanes take the row's nonzeros in turn, so a warp reads 32 neighbouring values and
    // columns. Only x is gathered from all over. The index is unsigned because its last step could
    // overflow an int.
    const unsigned start = a.rowStarts[row];
    const unsigned end = a.rowStarts[row + 1];
    float sum = 0.0f;
    for (unsigned i = start + lane; i < end; i += kWarpSize) {
        sum += a.values[i] * x[a.columns[i]];
    }
    // END SOLUTION

    // TODO 3: Add up the lanes' sums with shuffles, and have one lane store the row's result.
    // BEGIN SOLUTION
    // A lane that had no nonzero takes part with its 0. So an empty row gets its 0 stored too.
    for (int offset = kWarpSize / 2; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    }
    if (lane == 0) {
        y[row] = sum;
    }
    // END SOLUTION
}

// The struct is passed by value. Its arrays, x and y are in device memory.
void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    // TODO 4: Launch a warp for each row, and check the launch.
    // BEGIN SOLUTION
    const int blockCount = (a.height - 1) / kRowsPerBlock + 1;
    sparseMultiplyKernel<<<blockCount, kBlockSize>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
