// Heat spreads round rings of kCells cells, which lie one after another. In each step a cell keeps
// half of its heat, and gets a quarter of each neighbour's. A block has a ring.
#include "launches.h"

constexpr int kCells = 512;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ float diffused(const float* rod, int cell) {
    return 0.5F * rod[cell] +
           0.25F * (rod[(cell + 1) % kCells] + rod[(cell + kCells - 1) % kCells]);
}

__global__ void twoBarriers(const float* in, float* out, int steps) {
    __shared__ float rod[kCells];
    float own = in[threadNumber()];
    for (int step = 0; step < steps; ++step) {
        rod[threadIdx.x] = own;
        __syncthreads();
        own = diffused(rod, threadIdx.x);
        __syncthreads();
    }
    out[threadNumber()] = own;
}

void launchSharedRings(const float* in, float* out, int rings, int steps) {
    twoBarriers<<<rings, kCells>>>(in, out, steps);
}
