// Smooths cubes of kSide cells a side, which lie one after another. An inner cell becomes 0.4 of
// itself plus 0.1 of each of its six neighbours. A cell on the surface becomes 0.
#include "launches.h"

constexpr int kSide = 16;
constexpr int kPlane = kSide * kSide;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ void update(const float* in, float* out, int x, int y, int z) {
    if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < kSide - 1) {
        const int i = z * kPlane + y * kSide + x;
        out[i] = 0.4F * in[i] + 0.1F * (in[i - 1] + in[i + 1] + in[i - kSide] + in[i + kSide] +
                                        in[i - kPlane] + in[i + kPlane]);
    }
}

__global__ void cells(const float* in, float* out) {
    update(in, out, threadNumber(), blockIdx.y * blockDim.y + threadIdx.y,
           blockIdx.z * blockDim.z + threadIdx.z);
}

void launchSmoothCubes(const float* in, float* out, int cubes) {
    CUDA_CHECK(cudaMemset(out, 0, cubes * kSide * kPlane * sizeof(float)));
    const dim3 block(8, 4, 2);
    const dim3 grid(kSide / block.x, kSide / block.y, kSide / block.z);
    for (int cube = 0; cube < cubes; ++cube) {
        const int first = cube * kSide * kPlane;
        cells<<<grid, block>>>(in + first, out + first);
    }
}
