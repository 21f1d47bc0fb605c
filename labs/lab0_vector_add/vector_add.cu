// Lab 0: c = a + b, with one thread for each element.
// The handout is labs/lab0_vector_add/README.md.
#include "vector_add.h"

// Runs on the device, once for every thread of the grid.
__global__ void vectorAddKernel(const float* a, const float* b, float* c, int n) {
    // TODO 1: Work out which element is this thread's, and add it if it exists.

    // End of TODO 1.
}

// a, b and c point to device memory.
void launchVectorAdd(const float* a, const float* b, float* c, int n) {
    // TODO 2: Launch the kernel with enough blocks to cover n elements, and check the launch.

    // End of TODO 2.
}

// a, b and c point to host memory.
void vectorAdd(const float* a, const float* b, float* c, int n) {
    // TODO 3: Allocate three vectors on the device, copy a and b in, call launchVectorAdd, copy c
    // back, and free all three. Put CUDA_CHECK around every CUDA call.

    // End of TODO 3.
}
