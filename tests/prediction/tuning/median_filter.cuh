// The median of 25 neighbours, in an array that is in local memory or in registers.
#pragma once

#include "../frame/job.h"

namespace prediction::median_filter {

constexpr int kCount = 1 << 20;
constexpr int kWindow = 25;

__global__ void insertion(const float* in, float* out, int window) {
    float sorted[kWindow];
    for (int i = 0; i < window; ++i) {
        const float value = in[threadNumber() + i];
        int place = i;
        for (; place > 0 && sorted[place - 1] > value; --place) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = value;
    }
    out[threadNumber()] = sorted[window / 2];
}

// Loops of a known length are unrolled, and only then can the array stay in registers.
template <bool kIsLengthKnown>
__global__ void selection(const float* in, float* out, int anyWindow) {
    const int window = kIsLengthKnown ? kWindow : anyWindow;
    constexpr int kUnrolled = kIsLengthKnown ? kWindow : 1;
    float values[kWindow];
#pragma unroll kUnrolled
    for (int i = 0; i < window; ++i) {
        values[i] = in[threadNumber() + i];
    }
#pragma unroll kUnrolled
    for (int i = 0; i <= window / 2; ++i) {
#pragma unroll kUnrolled
        for (int j = i + 1; j < window; ++j) {
            const float low = fminf(values[i], values[j]);
            values[j] = fmaxf(values[i], values[j]);
            values[i] = low;
        }
    }
    out[threadNumber()] = values[window / 2];
}

JOB(median_filter) {
    const float* in = job.randomFloats(kCount + kWindow);
    float* out = job.result<float>(kCount);
    const Shape shape{kCount / 128, 128};
    job.version("insertion", insertion, shape, in, out, kWindow);
    job.version("local_array", selection<false>, shape, in, out, kWindow);
    job.version("registers", selection<true>, shape, in, out, kWindow);
}

}  // namespace prediction::median_filter
