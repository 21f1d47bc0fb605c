// Writes through a permutation, so that sectors are written a part at a time.
#pragma once

#include "../frame/job.h"

namespace prediction::scatter {

constexpr int kBits = 24;
constexpr int kCount = 1 << 22;

__global__ void scatter(const float* values, const unsigned* places, float* out) {
    const int i = threadNumber();
    out[places[i]] = values[i];
}

JOB(scatter) {
    const float* values = job.randomFloats(kCount);
    float* out = job.scratch<float>(1 << kBits);
    const auto to = [&](const char* name, auto place) {
        job.version(name, scatter, {kCount / 256, 256}, values, job.input<unsigned>(kCount, place),
                    out);
    };
    to("packed", [](unsigned i) { return i; });
    to("every_fourth", [](unsigned i) { return 4 * i; });
    to("packed_at_random", [](unsigned i) { return shuffled(i, 22); });
    to("sparse_at_random", [](unsigned i) { return shuffled(i, kBits); });
}

}  // namespace prediction::scatter
