// Lab 11, lanes to suit the rows: a row gets from 1 to 32 lanes, by the mean length of a row.
//
// That keeps the lanes busy if the rows are all alike. It does nothing for a matrix with a few long
// rows among short ones, which the rest of the GPU must wait for.
#include "sparse_multiply.h"

constexpr int kBlockSize = 256;
constexpr unsigned kAllLanes = 0xffffffff;
constexpr int kNonzerosPerLane = 8;  // at most, in a row of the mean length

template <int kLanes>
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
    // The last argument cuts the warp into teams of kLanes, which each shuffle among themselves.
    for (int offset = kLanes / 2; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(kAllLanes, sum, offset, kLanes);
    }
    if (row < a.height && lane == 0) {
        y[row] = sum;
    }
}

// Starts with kLanes for a row, and doubles them until they are enough.
template <int kLanes>
void launchWithEnoughLanes(CsrMatrix a, const float* x, float* y) {
    if constexpr (kLanes < 32) {
        if (a.nonzeros / a.height > kLanes * kNonzerosPerLane) {
            launchWithEnoughLanes<2 * kLanes>(a, x, y);
            return;
        }
    }
    const int blockCount = (a.height - 1) / (kBlockSize / kLanes) + 1;
    sparseMultiplyKernel<kLanes><<<blockCount, kBlockSize>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}

void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    launchWithEnoughLanes<1>(a, x, y);
}
