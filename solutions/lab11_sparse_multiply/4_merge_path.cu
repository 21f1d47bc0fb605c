// Lab 11, merge path: every thread gets the same amount of work, however long the rows are.
//
// Write all the work as one list, the path: a step for each nonzero of row 0, a step that stores
// y[0], the same for row 1, and so on. Each thread takes the next kThreadSteps of it. Row r begins
// at step rowStarts[r] + r, which rises with r, so a binary search tells a thread where it is.
//
// With rowStarts = {0, 2, 2, 7, 8}, the rows begin at steps 0, 3, 4 and 10. Step 8 is therefore in
// row 2. Two of the steps before it were stores, so it is nonzero 8 - 2 = 6.
#include "sparse_multiply.h"

constexpr int kBlockSize = 256;
constexpr int kThreadSteps = 16;

// The path has under 2^32 steps, so an unsigned can number them.
__device__ unsigned firstStepOf(CsrMatrix a, int row) {
    return (unsigned)a.rowStarts[row] + row;
}

// The row that a step belongs to, by binary search. The end of the path gives a.height.
__device__ int rowOfStep(CsrMatrix a, unsigned step) {
    int low = 0;
    int high = a.height;
    while (low < high) {
        const int middle = high - (high - low) / 2;
        if (firstStepOf(a, middle) <= step) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

__global__ void sparseMultiplyKernel(CsrMatrix a, const float* x, float* y, size_t stepCount) {
    const size_t first = ((size_t)blockIdx.x * kBlockSize + threadIdx.x) * kThreadSteps;
    if (first >= stepCount) {
        return;
    }
    const int firstRow = rowOfStep(a, first);
    int row = firstRow;
    int i = first - row;
    float sum = 0.0f;
    for (int step = 0; step < kThreadSteps && row < a.height; ++step) {
        if (i < a.rowStarts[row + 1]) {
            sum += a.values[i] * x[a.columns[i]];
            ++i;
            continue;
        }
        // Earlier threads may have a part of the first row. Any later row is this thread's alone.
        if (row == firstRow) {
            atomicAdd(&y[row], sum);
        } else {
            y[row] = sum;
        }
        sum = 0.0f;
        ++row;
    }
    // What is left belongs to a row that a later thread ends.
    if (row < a.height) {
        atomicAdd(&y[row], sum);
    }
}

void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    const size_t stepCount = (size_t)a.height + a.nonzeros;
    const int blockCount = (stepCount - 1) / (kBlockSize * kThreadSteps) + 1;
    CUDA_CHECK(cudaMemset(y, 0, a.height * sizeof(float)));
    sparseMultiplyKernel<<<blockCount, kBlockSize>>>(a, x, y, stepCount);
    CUDA_CHECK(cudaGetLastError());
}
