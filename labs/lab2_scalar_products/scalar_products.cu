// Lab 2: many scalar products at once, with one block for each pair of vectors.
// The handout is labs/lab2_scalar_products/README.md.
#include "scalar_products.h"

// Threads in a block. A power of two, so that the reduction can halve it all the way to 1.
inline constexpr int kBlockSize = 128;

__global__ void scalarProductsKernel(const float* a, const float* b, float* results,
                                     int elementCount) {
    // TODO 1: Find this block's pair of vectors, and add up this thread's share of their products.

    // End of TODO 1.

    // TODO 2: Reduce the threads' sums to one in shared memory, and store it in results.

    // End of TODO 2.
}

// a, b and results point to device memory.
void launchScalarProducts(const float* a, const float* b, float* results, int vectorCount,
                          int elementCount) {
    // TODO 3: Launch one block for each pair, and check the launch.

    // End of TODO 3.
}
