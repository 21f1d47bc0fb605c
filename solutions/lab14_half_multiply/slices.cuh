// Split-K's second kernel, which adds up the slices' matrices. The order is fixed, so every run
// gives the same bits.
#pragma once

#include "early_launch.cuh"

template <int kCount>
struct alignas(kCount * sizeof(float)) Floats {
    float values[kCount];

    __device__ void operator+=(Floats other) {
#pragma unroll
        for (int i = 0; i < kCount; ++i) {
            values[i] += other.values[i];
        }
    }
};

constexpr int kAddBlockSize = 256;
constexpr int kSlicesAtOnce = 8;  // A thread asks for this many before it waits for the first.

// Where there are many slices, the rows of a block share them.
template <typename T>
__global__ void addSlicesKernel(const T* partial, T* c, int count, int slices) {
    __shared__ T shares[kAddBlockSize];
    const int place = blockIdx.x * blockDim.x + threadIdx.x;
    const int end = place < count ? slices : 0;
    awaitKernelBefore();
    T sum = {};
#pragma unroll 1
    for (int first = threadIdx.y; first < end; first += kSlicesAtOnce * blockDim.y) {
        T loaded[kSlicesAtOnce] = {};
#pragma unroll
        for (int i = 0; i < kSlicesAtOnce; ++i) {
            const int slice = first + i * blockDim.y;
            if (slice < end) {
                loaded[i] = partial[slice * count + place];
            }
        }
#pragma unroll
        for (const T& each : loaded) {
            sum += each;
        }
    }
    shares[threadIdx.y * blockDim.x + threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y == 0 && place < count) {
        for (int other = 1; other < blockDim.y; ++other) {
            sum += shares[other * blockDim.x + threadIdx.x];
        }
        c[place] = sum;
    }
}

// All the slices together must have fewer than 2^31 elements.
inline void launchAddSlices(const float* partial, float* c, int count, int slices) {
    const int sharers = slices <= kSlicesAtOnce ? 1 : slices <= 4 * kSlicesAtOnce ? 4 : 16;
    const dim3 threads(kAddBlockSize / sharers, sharers);
    using Four = Floats<4>;
    if (count % 4 == 0 && (size_t)c % sizeof(Four) == 0) {
        launchEarly(addSlicesKernel<Four>, tileCount(count / 4, threads.x), threads,
                    (const Four*)partial, (Four*)c, count / 4, slices);
    } else {
        launchEarly(addSlicesKernel<float>, tileCount(count, threads.x), threads, partial, c, count,
                    slices);
    }
}
