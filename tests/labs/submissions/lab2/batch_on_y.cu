// Right up to 65,535 vectors, where a grid's y stops. It does not check its launch, and it has a
// function of its own called CUDA_CHECK.
#include <cassert>

#include "scalar_products.h"

// NOLINTNEXTLINE(readability-identifier-naming)
void CUDA_CHECK(cudaError_t status) {
    assert(status == cudaSuccess);
}

__global__ void products(const float* a, const float* b, float* results, int elementCount) {
    const size_t start = (size_t)blockIdx.y * elementCount;
    for (int i = 0; i < elementCount; ++i) {
        results[blockIdx.y] += a[start + i] * b[start + i];
    }
}

void launchScalarProducts(const float* a, const float* b, float* results, int vectorCount,
                          int elementCount) {
    CUDA_CHECK(cudaMemset(results, 0, vectorCount * sizeof(float)));
    products<<<dim3(1, vectorCount), 1>>>(a, b, results, elementCount);
}
