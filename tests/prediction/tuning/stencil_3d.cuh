// A seven-point stencil: a thread for each cell, or one that marches along an axis.
#pragma once

#include "../frame/job.h"

namespace prediction::stencil_3d {

constexpr int kSide = 192;
constexpr int kPlane = kSide * kSide;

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

template <bool kIsAlongZ>
__global__ void marching(const float* in, float* out) {
    const int u = threadNumber();
    const int v = blockIdx.y * blockDim.y + threadIdx.y;
    for (int w = 1; w < kSide - 1; ++w) {
        if (kIsAlongZ) {
            update(in, out, u, v, w);
        } else {
            update(in, out, w, u, v);
        }
    }
}

JOB(stencil_3d) {
    const float* in = job.randomFloats(kSide * kPlane);
    float* out = job.result<float>(kSide * kPlane);
    job.version("cubes", cells, {{kSide / 8, kSide / 8, kSide / 8}, {8, 8, 8}}, in, out);
    job.version("march_in_z", marching<true>, {{kSide / 32, kSide / 4}, {32, 4}}, in, out);
    job.version("march_in_x", marching<false>, {{kSide / 32, kSide / 4}, {32, 4}}, in, out);
}

}  // namespace prediction::stencil_3d
