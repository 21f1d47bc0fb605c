// Finds the nearest of 32 centres for points of 16 dimensions, in two layouts.
#pragma once

#include "../frame/job.h"

namespace prediction::nearest_centre {

constexpr int kPoints = 1 << 18;
constexpr int kCentres = 32;
constexpr int kDimensions = 16;

// With kKnown = 0 the point is read again for each centre.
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

JOB(nearest_centre) {
    const float* byPoint = job.randomFloats(kPoints * kDimensions);
    const auto* byAxis = job.input<float>(kPoints * kDimensions, [](unsigned i) {
        return uniform(i % kPoints * kDimensions + i / kPoints);
    });
    const float* centres = job.randomFloats(kCentres * kDimensions, 1);
    float* out = job.result<float>(kPoints);
    const Shape shape{kPoints / 256, 256};
    job.version("point_by_point", nearest<0>, shape, byPoint, centres, out, kDimensions,
                kDimensions, 1);
    job.version("axis_by_axis", nearest<0>, shape, byAxis, centres, out, kDimensions, 1, kPoints);
    job.version("point_in_registers", nearest<kDimensions>, shape, byAxis, centres, out,
                kDimensions, 1, kPoints);
}

}  // namespace prediction::nearest_centre
