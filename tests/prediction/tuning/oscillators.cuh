// Each thread keeps 48 values alive, under launch bounds that leave it more or fewer registers.
#pragma once

#include "../frame/job.h"

namespace prediction::oscillators {

constexpr int kCount = 1 << 17;
constexpr int kValues = 48;

template <int kBlocksPerSm>
__global__ void __launch_bounds__(256, kBlocksPerSm) relax(const float* in, float* out, int steps) {
    float values[kValues];
#pragma unroll
    for (int i = 0; i < kValues; ++i) {
        values[i] = in[i * kCount + threadNumber()];
    }
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
#pragma unroll
        for (int i = 0; i < kValues; ++i) {
            values[i] += 0.1F * (values[(i + 7) % kValues] - values[i]);
        }
    }
    float sum = 0;
#pragma unroll
    for (const float value : values) {
        sum += value * value;
    }
    out[threadNumber()] = sum;
}

JOB(oscillators) {
    const float* in = job.randomFloats(kValues * kCount);
    float* out = job.result<float>(kCount);
    job.version("no_spills", relax<2>, {kCount / 256, 256}, in, out, 64);
    job.version("48_registers", relax<5>, {kCount / 256, 256}, in, out, 64);
    job.version("32_registers", relax<8>, {kCount / 256, 256}, in, out, 64);
}

}  // namespace prediction::oscillators
