// Writes each element's index, in blocks so small that starting them takes all the time.
#pragma once

#include "../frame/job.h"

namespace prediction::fill {

constexpr int kCount = 1 << 21;

__global__ void fill(int* out) {
    out[threadNumber()] = threadNumber();
}

JOB(fill) {
    int* out = job.result<int>(kCount);
    job.version("blocks_of_1", fill, {kCount, 1}, out);
    job.version("blocks_of_16", fill, {kCount / 16, 16}, out);
    job.version("blocks_of_1024", fill, {kCount / 1024, 1024}, out);
}

}  // namespace prediction::fill
