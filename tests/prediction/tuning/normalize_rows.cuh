// Gives each row a mean of 0 and a variance of 1, in three passes that may hit in the caches.
#pragma once

#include "../frame/job.h"

namespace prediction::normalize_rows {

constexpr int kRows = 8192;
constexpr int kWidth = 768;

template <int kThreads>
__global__ void threePasses(const float* in, float* out, int width) {
    const int first = threadNumber() / kThreads * width;
    const int lane = threadIdx.x % kThreads;
    float mean = 0;
    for (int i = lane; i < width; i += kThreads) {
        mean += in[first + i];
    }
    mean = (kThreads == 1 ? mean : warpSum(mean)) / width;
    float squares = 0;
    for (int i = lane; i < width; i += kThreads) {
        squares += (in[first + i] - mean) * (in[first + i] - mean);
    }
    const float scale = rsqrtf((kThreads == 1 ? squares : warpSum(squares)) / width);
    for (int i = lane; i < width; i += kThreads) {
        out[first + i] = (in[first + i] - mean) * scale;
    }
}

__global__ void inRegisters(const float* in, float* out) {
    const int first = threadNumber() / 32 * kWidth + threadIdx.x % 32;
    float values[kWidth / 32];
    float sum = 0;
    float squares = 0;
    for (int i = 0; i < kWidth / 32; ++i) {
        values[i] = in[first + 32 * i];
        sum += values[i];
        squares += values[i] * values[i];
    }
    const float mean = warpSum(sum) / kWidth;
    const float scale = rsqrtf(warpSum(squares) / kWidth - mean * mean);
    for (int i = 0; i < kWidth / 32; ++i) {
        out[first + 32 * i] = (values[i] - mean) * scale;
    }
}

JOB(normalize_rows) {
    const float* in = job.randomFloats(kRows * kWidth);
    float* out = job.result<float>(kRows * kWidth);
    job.version("thread_per_row", threePasses<1>, {kRows / 64, 64}, in, out, kWidth);
    job.version("warp_per_row", threePasses<32>, {kRows / 4, 128}, in, out, kWidth);
    job.version("in_registers", inRegisters, {kRows / 4, 128}, in, out);
}

}  // namespace prediction::normalize_rows
