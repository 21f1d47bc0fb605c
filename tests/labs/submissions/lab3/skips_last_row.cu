// Wrong: the grid is one row short. When P has a single row, that leaves no grid to launch.
#include "matrix_multiply.h"

__global__ void multiply(Matrix m, Matrix n, Matrix p) {
    float sum = 0.0f;
    for (int k = 0; k < m.width; ++k) {
        sum += m.elements[blockIdx.x * m.width + k] * n.elements[k * n.width + threadIdx.x];
    }
    p.elements[blockIdx.x * p.width + threadIdx.x] = sum;
}

void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    multiply<<<p.height - 1, p.width>>>(m, n, p);
    CUDA_CHECK(cudaGetLastError());
}
