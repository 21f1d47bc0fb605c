// Lab 11, a warp for each row: the lanes take the row's nonzeros in turn, so their loads coalesce.
//
// A long row is done 32 times as soon. But a row of 7 nonzeros leaves 25 lanes idle.
#include "sparse_multiply.h"

constexpr int kBlockSize = 256;
constexpr int kLanes = 32;  // for each row
constexpr unsigned kAllLanes = 0xffffffff;

__global__ void sparseMultiplyKernel(CsrMatrix a, const float* x, float* y) {
    const int row = blockIdx.x * (kBlockSize / kLanes) + threadIdx.x / kLanes;
    const int lane = threadIdx.x % kLanes;
    float sum = 0.0f;
    if (row < a.height) {
        // The index is unsigned because its last step could overflow an int.
        const unsigned end = a.rowStarts[row + 1];
        for (unsigned i = (unsigned)a.rowStarts[row] + lane; i < end; i += kLanes) {
            sum += a.values[i] * x[a.columns[i]];
        }
    }
    for (int offset = kLanes / 2; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(kAllLanes, sum, offset);
    }
    if (row < a.height && lane == 0) {
        y[row] = sum;
    }
}

void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    sparseMultiplyKernel<<<(a.height - 1) / (kBlockSize / kLanes) + 1, kBlockSize>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
