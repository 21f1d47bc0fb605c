// Integer work in grids that fill the GPU's 132 SMs evenly, or leave a tail.
#pragma once

#include "../frame/job.h"

namespace prediction::hash_chains {

constexpr int kCount = 140 * 1024;

__global__ void chains(unsigned* out, int rounds) {
    unsigned value = threadNumber();
    for (int round = 0; round < rounds; ++round) {
        value = mix(value + round);
    }
    out[threadNumber()] = value;
}

JOB(hash_chains) {
    auto* out = job.result<unsigned>(kCount);
    job.version("140_blocks", chains, {140, 1024}, out, 400);
    job.version("1120_blocks", chains, {1120, 128}, out, 400);
    // Shared memory that is asked for and never used still caps the occupancy.
    job.version("4_warps_per_sm", chains, {kCount / 32, 32, 48 * 1024}, out, 400);
}

}  // namespace prediction::hash_chains
