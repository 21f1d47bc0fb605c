// Inverts 256 MB of bytes, one, four or sixteen to a thread.
#pragma once

#include "../frame/job.h"

namespace prediction::invert_bytes {

constexpr int kBytes = 1 << 28;

template <typename Word>
__global__ void invert(const void* in, void* out) {
    static_cast<Word*>(out)[threadNumber()] = ~static_cast<const Word*>(in)[threadNumber()];
}

__global__ void invertVectors(const uint4* in, uint4* out) {
    const uint4 words = in[threadNumber()];
    out[threadNumber()] = {~words.x, ~words.y, ~words.z, ~words.w};
}

JOB(invert_bytes) {
    // Zeros cost the simulator no memory, and no value here changes the work.
    const auto* in = job.scratch<uint4>(kBytes / 16);
    auto* out = job.scratch<uint4>(kBytes / 16);
    job.version("bytes", invert<unsigned char>, {kBytes / 256, 256}, in, out);
    job.version("words", invert<unsigned>, {kBytes / 1024, 256}, in, out);
    job.version("vectors", invertVectors, {kBytes / 4096, 256}, in, out);
}

}  // namespace prediction::invert_bytes
