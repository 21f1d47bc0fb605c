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
    // BEGIN SOLUTION
    __shared__ float partial[kBlockSize];

    // The whole grid steps along the vectors together, so a warp always reads 32 neighbouring
    // floats. The index is a size_t because its last step could overflow an int.
    const int gridSize = gridDim.x * blockDim.x;
    float sum = 0.0f;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < (size_t)n; i += gridSize) {
        sum += a[i] * b[i];
    }

    // A thread with no elements stores its 0, since shared memory starts as garbage.
    partial[threadIdx.x] = sum;
    // END SOLUTION

    // TODO 2: Reduce the block's slots to one, halving their number at each step.
    // BEGIN SOLUTION
    // The lower half adds in the upper half. Neighbouring threads touch neighbouring slots, which
    // are in different banks, and whole warps fall idle together.
    for (unsigned stride = kBlockSize / 2; stride > 0; stride /= 2) {
        // Wait until the slots about to be read have been written. Every thread of the block must
        // reach the barrier, so it stays outside the if.
        __syncthreads();
        if (threadIdx.x < stride) {
            partial[threadIdx.x] += partial[threadIdx.x + stride];
        }
    }
    // END SOLUTION

    // TODO 3: Have one thread add the block's sum to *result.
    // BEGIN SOLUTION
    // Thread 0 wrote partial[0] itself, so it needs no barrier. Other blocks are adding to *result
    // at the same time, and with a plain += they would overwrite each other's sums.
    if (threadIdx.x == 0) {
        atomicAdd(result, partial[0]);
    }
    // END SOLUTION
}

// a, b and result point to device memory.
void launchDotProduct(const float* a, const float* b, float* result, int n) {
    // TODO 4: Set *result to zero, launch the kernel, and check both.
    // BEGIN SOLUTION
    // The kernel cannot do this: blocks run in any order, so one might clear what another added.
    CUDA_CHECK(cudaMemset(result, 0, sizeof(float)));

    const int blocksToCover = (n - 1) / kBlockSize + 1;
    const int blockCount = blocksToCover < kMaxBlocks ? blocksToCover : kMaxBlocks;
    dotProductKernel<<<blockCount, kBlockSize>>>(a, b, result, n);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
