// out[i] is the squared distance from point i to the nearest of kCentres centres. There are
// kThreads * blocks points. `points` holds the first coordinate of every point, then the second,
// and so on. `centres` holds one whole centre after another.
#include "launches.h"

constexpr int kThreads = 64;
constexpr int kCentres = 32;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

template <int kKnown>
__global__ void nearest(const float* points, const float* centres, float* out, int anyDimensions,
                        int pointStride, int axisStride) {
    const int dimensions = kKnown != 0 ? kKnown : anyDimensions;
    float best = 1e30F;
#pragma unroll 1
    for (int centre = 0; centre < kCentres; ++centre) {
        float sum = 0;
        for (int axis = 0; axis < dimensions; ++axis) {
            const float gap = points[threadNumber() * pointStride + axis * axisStride] -
                              centres[centre * dimensions + axis];
            sum += gap * gap;
        }
        best = fminf(best, sum);
    }
    out[threadNumber()] = best;
}

void launchNearestCentre(const float* points, const float* centres, float* out, int blocks,
                         int dimensions) {
    const int count = blocks * kThreads;
    nearest<0><<<blocks, kThreads>>>(points, centres, out, dimensions, 1, count);
}
