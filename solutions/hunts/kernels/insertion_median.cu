// out[i] is the median of the `window` values from in[i] on, or the higher of two middle ones. The
// window is at most kWindow. out has kThreads * blocks elements, and in has window - 1 more.
#include "launches.h"

constexpr int kThreads = 128;
constexpr int kWindow = 25;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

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

void launchInsertionMedian(const float* in, float* out, int blocks, int window) {
    insertion<<<blocks, kThreads>>>(in, out, window);
}
