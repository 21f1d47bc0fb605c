// Wrong, though the value is always right: two warps write one word of shared memory, and read it,
// with no barrier between them.
#include "dot_product.h"

__global__ void dot(const float* a, const float* b, float* result, int n) {
    __shared__ volatile int count;
    count = n + threadIdx.x;
    for (int i = threadIdx.x; i < n && count > 0; i += blockDim.x) {
        atomicAdd(result, a[i] * b[i]);
    }
}

void launchDotProduct(const float* a, const float* b, float* result, int n) {
    CUDA_CHECK(cudaMemset(result, 0, sizeof(float)));
    dot<<<1, 64>>>(a, b, result, n);
    CUDA_CHECK(cudaGetLastError());
}
