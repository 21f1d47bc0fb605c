// Lab 2: many scalar products at once, with one block for each pair of vectors.
// The handout is labs/lab2_scalar_products/README.md.
#include "scalar_products.h"

// Threads in a block. A power of two, so that the reduction can halve it all the way to 1.
inline constexpr int kBlockSize = 128;

__global__ void scalarProductsKernel(const float* a, const float* b, float* results,
                                     int elementCount) {
    // TODO 1: Find this block's pair of vectors, and add up this thread's share of their products.
    // BEGIN SOLUTION
    // Each count fits in an int, but their product may not.
    const size_t start = (size_t)blockIdx.x * elementCount;
    const size_t end = start + elementCount;

    // The block steps along the pair together, so a warp always reads 32 neighbouring floats.
    // A thread may add millions of terms. A float sum would round away more of each as it grew.
    double sum = 0.0;
    for (size_t i = start + threadIdx.x; i < end; i += kBlockSize) {
        sum += a[i] * b[i];
    }
    // END SOLUTION

    // TODO 2: Reduce the threads' sums to one in shared memory, and store it in results.
    // BEGIN SOLUTION
    // Floats are enough from here on: the tree rounds a value just once at each of its few levels.
    __shared__ float partial[kBlockSize];
    partial[threadIdx.x] = (float)sum;

    for (unsigned stride = kBlockSize / 2; stride > 0; stride /= 2) {
        // Wait until the slots about to be read have been written.
        __syncthreads();
        if (threadIdx.x < stride) {
            partial[threadIdx.x] += partial[threadIdx.x + stride];
        }
    }

    // No other block touches this result, so it needs neither an atomic nor clearing first.
    if (threadIdx.x == 0) {
        results[blockIdx.x] = partial[0];
    }
    // END SOLUTION
}

// a, b and results point to device memory.
void launchScalarProducts(const float* a, const float* b, float* results, int vectorCount,
                          int elementCount) {
    // TODO 3: Launch one block for each pair, and check the launch.
    // BEGIN SOLUTION
    // The pairs go along the grid's x, which takes any positive int. y and z stop at 65,535.
    scalarProductsKernel<<<vectorCount, kBlockSize>>>(a, b, results, elementCount);
    CUDA_CHECK(cudaGetLastError());
    // END SOLUTION
}
