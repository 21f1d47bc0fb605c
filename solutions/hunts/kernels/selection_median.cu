// out[i] is the median of the `window` values from in[i] on, or the higher of two middle ones. The
// window is at most kWindow. out has kThreads * blocks elements, and in has window - 1 more.
#include "launches.h"

constexpr int kThreads = 128;
constexpr int kWindow = 25;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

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

void launchSelectionMedian(const float* in, float* out, int blocks, int window) {
    selection<false><<<blocks, kThreads>>>(in, out, window);
}
