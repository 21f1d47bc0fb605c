// A transpose whose every access is worked out by formula in test_keys.py. It has what makes the
// compiler's accesses differ from the source's: a function that is called twice, a macro, a load
// that can be hoisted, loops to unroll, and a statement over two lines.
#include "transpose.h"

#define AT(array, row, column, side) array[(row) * (side) + (column)]

constexpr int kSide = 16;
constexpr int kRows = 4;

__device__ float load(const float* from, int index) {
    return from[index];  // load
}

__global__ void turn(const float* in, float* out, int height, int width) {
    __shared__ float tile[kSide][kSide];
    const int top = blockIdx.y * kSide;
    const int left = blockIdx.x * kSide;
    for (int y = threadIdx.y; y < kSide; y += kRows) {
        if (top + y < height && left + threadIdx.x < width) {
            tile[y][threadIdx.x] =  // fill
                load(in, (top + y) * width + left + static_cast<int>(threadIdx.x));
        }
        __syncthreads();  // barrier
    }
    for (int y = threadIdx.y; y < kSide; y += kRows) {
        if (left + y < width && top + threadIdx.x < height) {
            AT(out, left + y, top + threadIdx.x, height) = tile[threadIdx.x][y];  // drain
        }
    }
}

// It leaves the answer alone, and has accesses that must not be asked about.
__global__ void traps(const float* __restrict__ in, float* __restrict__ spare, int count) {
    const int t = static_cast<int>(threadIdx.x);
    float sum = in[3 * t];                         // plain
    sum += in[t] + in[t + 40];                     // pair
    sum += in[__float_as_uint(in[t + 100]) % 64];  // gather
    if (in[t + 200] > 0) {                         // plain too
        spare[t + 64] = sum;                       // steered
    }
    for (int i = 0; i < count; ++i) {
        sum = sum * in[t + 300] + 1;  // hoisted
    }
    spare[t] = sum;  // plain store
}

void launchTranspose(const float* in, float* out, int height, int width) {
    const dim3 grid((width - 1) / kSide + 1, (height - 1) / kSide + 1);
    turn<<<grid, dim3(kSide, kRows)>>>(in, out, height, width);
    if (height * width > 400) {
        float* spare = nullptr;
        CUDA_CHECK(cudaMalloc(&spare, 128 * sizeof(float)));
        traps<<<1, 40>>>(in, spare, 3);
        CUDA_CHECK(cudaFree(spare));
    }
}
