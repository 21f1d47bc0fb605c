// Lab 1: the dot product of two vectors, by a reduction in shared memory.
// The handout is labs/lab1_dot_product/README.md.
#include "dot_product.h"

// Threads in a block. A power of two, so that the reduction can halve it all the way to 1.
inline constexpr int kBlockSize = 256;
// Enough blocks to keep a large GPU busy. Longer vectors give each thread more elements.
inline constexpr int kMaxBlocks = 1024;

__global__ void dotProductKernel(const float* a, const float* b, float* result, int n) {
    // TODO 1: Add up this thread's share of the products, and store that sum in the thread's own
    // slot of an array in shared memory.

    // End of TODO 1.

    // TODO 2: Reduce the block's slots to one, halving their number at each step.

    // End of TODO 2.

    // TODO 3: Have one thread add the block's sum to *result.

    // End of TODO 3.
}

// a, b and result point to device memory.
void launchDotProduct(const float* a, const float* b, float* result, int n) {
    // TODO 4: Set *result to zero, launch the kernel, and check both.

    // End of TODO 4.
}
