// Sums sines and exponentials: the library's functions against the special function unit.
#pragma once

#include "../frame/job.h"

namespace prediction::damped_waves {

constexpr int kCount = 1 << 20;

enum class Way { kLibrary, kIntrinsics, kDoubles };

template <Way kWay>
__global__ void waves(const float* in, float* out, int terms) {
    const float x = in[threadNumber()];
    float sum = 0;
    for (int k = 1; k <= terms; ++k) {
        if (kWay == Way::kLibrary) {
            sum += expf(-0.1F * k * x) * sinf(k * x);
        } else if (kWay == Way::kIntrinsics) {
            sum += __expf(-0.1F * k * x) * __sinf(k * x);
        } else {
            sum += exp(-0.1 * k * x) * sin(1.0 * k * x);
        }
    }
    out[threadNumber()] = sum;
}

JOB(damped_waves) {
    const float* in = job.randomFloats(kCount);
    float* out = job.result<float>(kCount);
    job.version("library", waves<Way::kLibrary>, {kCount / 256, 256}, in, out, 32);
    job.version("intrinsics", waves<Way::kIntrinsics>, {kCount / 256, 256}, in, out, 32);
    job.version("doubles", waves<Way::kDoubles>, {kCount / 256, 256}, in, out, 32);
}

}  // namespace prediction::damped_waves
