// Reads a table through a permutation, which keeps more or less of its order.
#pragma once

#include "../frame/job.h"

namespace prediction::gather {

constexpr int kBits = 23;
constexpr int kCount = 1 << kBits;

__global__ void gather(const float* table, const unsigned* indices, float* out) {
    const int i = threadNumber();
    out[i] = table[indices[i]];
}

JOB(gather) {
    const float* table = job.randomFloats(kCount);
    float* out = job.scratch<float>(kCount);
    const auto within = [&](const char* name, int bits) {
        const auto* indices =
            job.input<unsigned>(kCount, [bits](unsigned i) { return shuffled(i, bits); });
        job.version(name, gather, {kCount / 256, 256}, table, indices, out);
    };
    within("within_a_warp", 5);
    within("within_256_kb", 16);
    within("anywhere", kBits);
}

}  // namespace prediction::gather
