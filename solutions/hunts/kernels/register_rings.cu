// Heat spreads round rings of 512 cells, which lie one after another. In each step a cell keeps
// half of its heat, and gets a quarter of each neighbour's. A warp has a ring, and each lane 16
// cells of it. A shuffle takes its lane's number modulo 32.
#include "launches.h"

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void inRegisters(const float* in, float* out, int steps) {
    float cells[16];
    for (int i = 0; i < 16; ++i) {
        cells[i] = in[threadNumber() * 16 + i];
    }
    for (int step = 0; step < steps; ++step) {
        float left = __shfl_sync(~0U, cells[15], threadIdx.x + 31);
        const float last = __shfl_sync(~0U, cells[0], threadIdx.x + 1);
        for (int i = 0; i < 16; ++i) {
            const float old = cells[i];
            cells[i] = 0.5F * old + 0.25F * (left + (i < 15 ? cells[i + 1] : last));
            left = old;
        }
    }
    for (int i = 0; i < 16; ++i) {
        out[threadNumber() * 16 + i] = cells[i];
    }
}

void launchRegisterRings(const float* in, float* out, int rings, int steps) {
    inRegisters<<<rings, 32>>>(in, out, steps);
}
