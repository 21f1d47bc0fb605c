// Right on a GPU. It reads a hardware performance counter, which the simulator does not have.
#include "vector_add.h"

__global__ void add(const float* a, const float* b, float* c) {
    asm volatile("{ .reg .u32 counter; mov.u32 counter, %pm0; }");
    c[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x];
}

void launchVectorAdd(const float* a, const float* b, float* c, int n) {
    add<<<n, 1>>>(a, b, c);
    CUDA_CHECK(cudaGetLastError());
}
