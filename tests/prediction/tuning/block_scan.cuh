// Prefix sums of each 512 numbers, by four algorithms.
#pragma once

#include "../frame/job.h"

namespace prediction::block_scan {

constexpr int kCount = 1 << 22;
constexpr int kSection = 512;

__global__ void oneThread(const unsigned* in, unsigned* out) {
    __shared__ unsigned sums[kSection];
    sums[threadIdx.x] = in[threadNumber()];
    __syncthreads();
    for (unsigned i = 1; threadIdx.x == 0 && i < blockDim.x; ++i) {
        sums[i] += sums[i - 1];
    }
    __syncthreads();
    out[threadNumber()] = sums[threadIdx.x];
}

__global__ void koggeStone(const unsigned* in, unsigned* out) {
    __shared__ unsigned sums[kSection];
    unsigned own = in[threadNumber()];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        sums[threadIdx.x] = own;
        __syncthreads();
        own += threadIdx.x >= step ? sums[threadIdx.x - step] : 0;
        __syncthreads();
    }
    out[threadNumber()] = own;
}

__global__ void brentKung(const unsigned* in, unsigned* out) {
    __shared__ unsigned sums[kSection];
    sums[threadIdx.x] = in[threadNumber()];
    for (int step = 1; step < kSection; step *= 2) {
        __syncthreads();
        const int i = (threadIdx.x + 1) * 2 * step - 1;
        if (i < kSection) {
            sums[i] += sums[i - step];
        }
    }
    for (int step = kSection / 4; step > 0; step /= 2) {
        __syncthreads();
        const int i = (threadIdx.x + 1) * 2 * step - 1;
        if (i + step < kSection) {
            sums[i + step] += sums[i];
        }
    }
    __syncthreads();
    out[threadNumber()] = sums[threadIdx.x];
}

__global__ void shuffles(const unsigned* in, unsigned* out) {
    __shared__ unsigned totals[kSection / 32];
    const unsigned lane = threadIdx.x % 32;
    unsigned own = in[threadNumber()];
    for (unsigned step = 1; step < 32; step *= 2) {
        const unsigned before = __shfl_up_sync(~0U, own, step);
        own += lane >= step ? before : 0;
    }
    if (lane == 31) {
        totals[threadIdx.x / 32] = own;
    }
    __syncthreads();
    out[threadNumber()] = own + __reduce_add_sync(~0U, lane < threadIdx.x / 32 ? totals[lane] : 0);
}

JOB(block_scan) {
    const auto* in = job.input<unsigned>(kCount, mix);
    auto* out = job.result<unsigned>(kCount);
    const Shape shape{kCount / kSection, kSection};
    job.version("one_thread", oneThread, shape, in, out);
    job.version("kogge_stone", koggeStone, shape, in, out);
    job.version("brent_kung", brentKung, shape, in, out);
    job.version("shuffles", shuffles, shape, in, out);
}

}  // namespace prediction::block_scan
