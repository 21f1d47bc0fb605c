// Lab 3: P = M * N, a tile at a time through shared memory.
// The handout is labs/lab3_matrix_multiply/README.md.
#include "matrix_multiply.h"

// A block of kTileWidth by kTileWidth threads computes one tile of P, an element a thread.
inline constexpr int kTileWidth = 16;

// How many tiles it takes to cover `size` rows or columns. The last may stick out.
__host__ __device__ int tileCount(int size) {
    return (size - 1) / kTileWidth + 1;
}

// Where (row, column) is in matrix.elements. Each of them fits in an int, but this may not.
__device__ size_t indexOf(Matrix matrix, int row, int column) {
    return (size_t)row * matrix.width + column;
}

__device__ float elementOrZero(Matrix matrix, int row, int column) {
    // TODO 1: Return the element at (row, column) if that is inside the matrix.

    // End of TODO 1.
    return 0.0f;
}

__global__ void matrixMultiplyKernel(Matrix m, Matrix n, Matrix p) {
    // TODO 2: Work out the row and column of P that are this thread's.

    // End of TODO 2.

    // TODO 3: Walk along M's rows and down N's columns a tile at a time. At each step, load a tile
    // of each into shared memory and add their products to this thread's sum.

    // End of TODO 3.

    // TODO 4: Store the sum, if this thread's element is inside P.

    // End of TODO 4.
}

// The elements of m, n and p are in device memory.
void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    // TODO 5: Launch one block for each tile of P, and check the launch.

    // End of TODO 5.
}

size_t bytesOf(Matrix matrix) {
    return sizeof(float) * matrix.height * matrix.width;
}

// The elements of m, n and p are in host memory.
void matrixMultiply(Matrix m, Matrix n, Matrix p) {
    // TODO 6: Allocate three matrices on the device, copy M and N in, call launchMatrixMultiply,
    // copy P back, and free all three. Put CUDA_CHECK around every CUDA call.

    // End of TODO 6.
}
