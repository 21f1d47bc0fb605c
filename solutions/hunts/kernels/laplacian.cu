// The Laplacian of cubes of kSide cells a side, which lie one after another. An inner cell becomes
// the sum of its six neighbours, less six times itself. A cell on the surface becomes 0. A thread
// walks along z.
#include "launches.h"

constexpr int kSide = 24;
constexpr int kCells = kSide * kSide * kSide;

__device__ double& cell(cudaPitchedPtr volume, int z, int y, int x) {
    char* row = static_cast<char*>(volume.ptr) + (z * volume.ysize + y) * volume.pitch;
    return reinterpret_cast<double*>(row)[x];
}

__global__ void laplacian(cudaPitchedPtr in, cudaPitchedPtr out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    const int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x >= kSide - 1 || y >= kSide - 1) {
        return;
    }
    double below = cell(in, 0, y, x);
    double here = cell(in, 1, y, x);
    for (int z = 1; z < kSide - 1; ++z) {
        const double above = cell(in, z + 1, y, x);
        cell(out, z, y, x) = below + above + cell(in, z, y - 1, x) + cell(in, z, y + 1, x) +
                             cell(in, z, y, x - 1) + cell(in, z, y, x + 1) - 6 * here;
        below = here;
        here = above;
    }
}

cudaPitchedPtr volumeAt(const double* cells) {
    return {const_cast<double*>(cells), kSide * sizeof(double), kSide, kSide};
}

void launchLaplacian(const double* in, double* out, int cubes) {
    CUDA_CHECK(cudaMemset(out, 0, cubes * kCells * sizeof(double)));
    const dim3 grid(2, 3);
    const dim3 block(16, 8);
    for (int cube = 0; cube < cubes; ++cube) {
        laplacian<<<grid, block>>>(volumeAt(in + cube * kCells), volumeAt(out + cube * kCells));
    }
}
