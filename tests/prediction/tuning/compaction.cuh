// Keeps the values over a half, at places that an atomic counter hands out.
#pragma once

#include "../frame/job.h"

namespace prediction::compaction {

constexpr unsigned kCount = 1 << 22;

// The counter is never reset, so places wrap round.
__global__ void oneCounter(const float* in, float* out, unsigned* kept) {
    const float value = in[threadNumber()];
    if (value > 0.5F) {
        out[atomicAdd(kept, 1) % kCount] = value;
    }
}

__global__ void counterPerBlock(const float* in, float* out, unsigned* kept) {
    __shared__ unsigned count;
    __shared__ unsigned first;
    if (threadIdx.x == 0) {
        count = 0;
    }
    __syncthreads();
    const float value = in[threadNumber()];
    const unsigned place = value > 0.5F ? atomicAdd(&count, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0) {
        first = atomicAdd(kept, count);
    }
    __syncthreads();
    if (value > 0.5F) {
        out[(first + place) % kCount] = value;
    }
}

JOB(compaction) {
    const float* in = job.randomFloats(kCount);
    float* out = job.scratch<float>(kCount);
    auto* kept = job.result<unsigned>(1);
    job.version("one_counter", oneCounter, {kCount / 256, 256}, in, out, kept);
    job.version("blocks_of_64", counterPerBlock, {kCount / 64, 64}, in, out, kept);
    job.version("blocks_of_512", counterPerBlock, {kCount / 512, 512}, in, out, kept);
}

}  // namespace prediction::compaction
