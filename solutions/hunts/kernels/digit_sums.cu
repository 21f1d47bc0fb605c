// out[i] is the sum of the digits of in[i], written in the given base. Both have kThreads * blocks
// elements.
#include "launches.h"

constexpr int kThreads = 128;

__device__ inline int threadNumber() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

template <typename Integer, int kBase>
__global__ void digitSums(const unsigned* in, unsigned* out, Integer anyBase, Integer scale) {
    const Integer base = kBase != 0 ? kBase : anyBase;
    unsigned sum = 0;
    for (Integer rest = in [threadNumber()] * scale; rest != 0; rest /= base) {
        sum += rest % base;
    }
    out[threadNumber()] = sum;
}

void launchDigitSums(const unsigned* in, unsigned* out, int blocks, int base) {
    digitSums<unsigned, 0><<<blocks, kThreads>>>(in, out, base, 1);
}
