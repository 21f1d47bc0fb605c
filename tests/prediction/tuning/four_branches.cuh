// Each element takes one of four loops. The kinds are mixed within a warp, or sorted.
#pragma once

#include "../frame/job.h"

namespace prediction::four_branches {

constexpr int kCount = 1 << 20;

__global__ void branches(const int* kinds, const float* in, float* out, int steps) {
    float x = in[threadNumber()];
    const int kind = kinds[threadNumber()];
    if (kind == 0) {
        for (int i = 0; i < steps; ++i) {
            x = x * 0.99F + 0.01F;
        }
    } else if (kind == 1) {
        for (int i = 0; i < steps; ++i) {
            x = 1 - 0.7F * x * x;
        }
    } else if (kind == 2) {
        for (int i = 0; i < steps; ++i) {
            x = fminf(x * 1.01F, 2 - x);
        }
    } else {
        for (int i = 0; i < steps; ++i) {
            x = fabsf(x - 0.3F) * 0.9F;
        }
    }
    out[threadNumber()] = x;
}

JOB(four_branches) {
    const float* in = job.randomFloats(kCount);
    float* out = job.scratch<float>(kCount);
    const auto inRunsOf = [&](const char* name, unsigned run) {
        const int* kinds = job.input<int>(kCount, [run](unsigned i) { return i / run % 4; });
        job.version(name, branches, {kCount / 256, 256}, kinds, in, out, 256);
    };
    inRunsOf("four_in_a_warp", 1);
    inRunsOf("two_in_a_warp", 16);
    inRunsOf("one_in_a_warp", 32);
}

}  // namespace prediction::four_branches
