// One step of k-means, on kThreads * blocks points. Each point belongs to the nearest of kClusters
// centres, or to the first of those that tie. For each centre, sums gets the sum of its points' x,
// the sum of their y, and their count as z.
#include "launches.h"

constexpr int kThreads = 256;
constexpr int kClusters = 4;

static __constant__ int2 deviceCentres[kClusters];

__host__ __device__ inline int nearestCentre(int2 point, const int2* centres) {
    int best = 0;
    int bestDistance = 1 << 30;
    for (int k = 0; k < kClusters; ++k) {
        const int x = point.x - centres[k].x, y = point.y - centres[k].y;
        if (x * x + y * y < bestDistance) {
            bestDistance = x * x + y * y;
            best = k;
        }
    }
    return best;
}

static __global__ void assign(const int2* points, int3* sums) {
    const int2 point = points[blockIdx.x * blockDim.x + threadIdx.x];
    int3& sum = sums[nearestCentre(point, deviceCentres)];
    atomicAdd(&sum.x, point.x);
    atomicAdd(&sum.y, point.y);
    atomicAdd(&sum.z, 1);
}

void launchClusterSums(const int2* points, const int2* centres, int3* sums, int blocks) {
    const auto kind = cudaMemcpyDeviceToDevice;
    CUDA_CHECK(cudaMemcpyToSymbol(deviceCentres, centres, kClusters * sizeof(int2), 0, kind));
    CUDA_CHECK(cudaMemset(sums, 0, kClusters * sizeof(int3)));
    assign<<<blocks, kThreads>>>(points, sums);
}
