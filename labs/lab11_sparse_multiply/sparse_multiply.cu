// Lab 11: a sparse matrix times a vector, with a warp for each row.
// The handout is labs/lab11_sparse_multiply/README.md.
#include "sparse_multiply.h"

inline constexpr int kWarpSize = 32;
inline constexpr int kRowsPerBlock = 8;
inline constexpr int kBlockSize = kRowsPerBlock * kWarpSize;

__global__ void sparseMultiplyKernel(CsrMatrix a, const float* x, float* y) {
    // TODO 1: Find this warp's row and this thread's lane. A warp that has no row returns.

    // End of TODO 1.

    // TODO 2: Add up this lane's share of the row's products.

    // End of TODO 2.

    // TODO 3: Add up the lanes' sums with shuffles, and have one lane store the row's result.

    // End of TODO 3.
}

// The struct is passed by value. Its arrays, x and y are in device memory.
void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    // TODO 4: Launch a warp for each row, and check the launch.

    // End of TODO 4.
}
