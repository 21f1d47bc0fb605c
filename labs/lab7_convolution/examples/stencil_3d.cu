// A worked program: heat spreads through a box, by a stencil of seven points in three dimensions.
//
//     make sim SRC=labs/lab7_convolution/examples/stencil_3d.cu
//
// At each step a cell keeps a quarter of its heat and gets an eighth of that of each of its six
// neighbours. Cells outside the box are zero.
//
// A block covers a tile in x and y, and marches along z. A thread keeps three cells of its own line
// in registers: the one below, its own, and the one above. Only the four neighbours in the same
// plane come from other threads, so shared memory holds one plane, and not a whole cube.
#include <cstdio>

#include "example.h"

constexpr int kDepth = 19;  // along z
constexpr int kHeight = 21;
constexpr int kWidth = 45;
constexpr int kCells = kDepth * kHeight * kWidth;
constexpr int kSteps = 4;

constexpr int kTileWidth = 32;
constexpr int kTileHeight = 8;
constexpr int kTileDepth = 8;  // A longer march loads fewer cells twice, but leaves fewer blocks.

constexpr float kOwnShare = 0.25f;
constexpr float kNeighbourShare = 0.125f;

__host__ __device__ bool isInside(int z, int y, int x) {
    return z >= 0 && z < kDepth && y >= 0 && y < kHeight && x >= 0 && x < kWidth;
}

__host__ __device__ int indexOf(int z, int y, int x) {
    return (z * kHeight + y) * kWidth + x;
}

__host__ __device__ float cellOrZero(const float* cells, int z, int y, int x) {
    return isInside(z, y, x) ? cells[indexOf(z, y, x)] : 0.0f;
}

__global__ void heatKernel(const float* in, float* out) {
    __shared__ float plane[kTileHeight + 2][kTileWidth + 2];
    const int x = blockIdx.x * kTileWidth + threadIdx.x;
    const int y = blockIdx.y * kTileHeight + threadIdx.y;
    const int firstZ = blockIdx.z * kTileDepth;
    const int i = threadIdx.y + 1;  // This thread's place in `plane`, which has a halo of one cell.
    const int j = threadIdx.x + 1;

    float below = cellOrZero(in, firstZ - 1, y, x);
    float own = cellOrZero(in, firstZ, y, x);
    for (int z = firstZ; z < min(firstZ + kTileDepth, kDepth); ++z) {
        const float above = cellOrZero(in, z + 1, y, x);

        // The threads on the tile's rim load the halo. This stencil has no use for its corners.
        plane[i][j] = own;
        if (i == 1 || i == kTileHeight) {
            const int outwards = i == 1 ? -1 : 1;
            plane[i + outwards][j] = cellOrZero(in, z, y + outwards, x);
        }
        if (j == 1 || j == kTileWidth) {
            const int outwards = j == 1 ? -1 : 1;
            plane[i][j + outwards] = cellOrZero(in, z, y, x + outwards);
        }
        __syncthreads();

        if (isInside(z, y, x)) {
            const float inPlane =
                plane[i - 1][j] + plane[i + 1][j] + plane[i][j - 1] + plane[i][j + 1];
            out[indexOf(z, y, x)] = kOwnShare * own + kNeighbourShare * (below + above + inPlane);
        }
        // Nobody may write the next plane while this one is still being read.
        __syncthreads();
        below = own;
        own = above;
    }
}

void stepOnCpu(const float* in, float* out) {
    for (int cell = 0; cell < kCells; ++cell) {
        const int z = cell / (kHeight * kWidth);
        const int y = cell / kWidth % kHeight;
        const int x = cell % kWidth;
        out[cell] = kOwnShare * in[cell];
        for (int d = -1; d <= 1; d += 2) {
            out[cell] +=
                kNeighbourShare * (cellOrZero(in, z + d, y, x) + cellOrZero(in, z, y + d, x) +
                                   cellOrZero(in, z, y, x + d));
        }
    }
}

int main() {
    // Whole numbers under 64. A step divides by 8, so over four steps a float rounds nothing, and
    // the CPU's answer must be met exactly.
    static float onCpu[2][kCells];
    for (int cell = 0; cell < kCells; ++cell) {
        onCpu[0][cell] = (float)(cell * 37 % 61);
    }

    // A step must not overwrite what other blocks still read, so two arrays take turns. Blocks
    // cannot wait for each other within a launch, so each step is a launch.
    float* onDevice[2] = {};
    check(cudaMalloc(&onDevice[0], sizeof onCpu[0]));
    check(cudaMalloc(&onDevice[1], sizeof onCpu[0]));
    check(cudaMemcpy(onDevice[0], onCpu[0], sizeof onCpu[0], cudaMemcpyHostToDevice));
    const dim3 grid((kWidth - 1) / kTileWidth + 1, (kHeight - 1) / kTileHeight + 1,
                    (kDepth - 1) / kTileDepth + 1);
    for (int step = 0; step < kSteps; ++step) {
        const int from = step % 2;
        heatKernel<<<grid, dim3(kTileWidth, kTileHeight)>>>(onDevice[from], onDevice[1 - from]);
        check(cudaGetLastError());
        stepOnCpu(onCpu[from], onCpu[1 - from]);
    }

    static float result[kCells];
    check(cudaMemcpy(result, onDevice[kSteps % 2], sizeof result, cudaMemcpyDeviceToHost));
    check(cudaFree(onDevice[0]));
    check(cudaFree(onDevice[1]));

    int wrong = 0;
    for (int cell = 0; cell < kCells; ++cell) {
        wrong += result[cell] != onCpu[kSteps % 2][cell];
    }
    return verdict(wrong, kCells);
}
