// Kernels that use every kind of memory, and atomics whose outcome does not depend on their order.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "hardware/probe/probe.h"

namespace {

using probe::kExact;
using probe::kThreads;
using Word = std::uint64_t;

__device__ unsigned self() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ unsigned own(const Word* in, int operand = 0) {
    return in[3 * self() + operand];
}

PROBE_KERNEL(narrowAndWideAccesses, kIntegers, kExact) {
    const auto* bytes = reinterpret_cast<const signed char*>(in);
    const auto* shorts = reinterpret_cast<const short*>(in);
    const char4 chars = reinterpret_cast<const char4*>(in)[self()];
    const int4 ints = __ldg(reinterpret_cast<const int4*>(in) + self());
    const long long sum = bytes[self() * 7] + shorts[self() * 5] + chars.x + chars.w + ints.y +
                          static_cast<long long>(ints.w);
    *reinterpret_cast<ushort4*>(&out[self()]) = make_ushort4(sum, sum >> 16, sum >> 32, sum >> 48);
}

__constant__ int kPrimes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
__device__ short weights[4] = {-1, 20, -300};
__device__ short* secondWeight = &weights[1];

PROBE_KERNEL(variables, kIntegers, kExact) {
    out[self()] = kPrimes[own(in) % 8] * weights[own(in, 1) % 4] + *secondWeight;
}

PROBE_KERNEL(localArray, kIntegers, kExact) {
    unsigned sorted[12];
    for (int i = 0; i < 12; ++i) {
        int at = i;
        const unsigned value = own(in) * (2 * i + 1) % 1009;
        for (; at > 0 && sorted[at - 1] > value; --at) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = value;
    }
    out[self()] = sorted[own(in, 1) % 12];
}

__device__ __noinline__ unsigned follow(const unsigned* pointer) {
    return *pointer + 1000 * __isShared(pointer) + 2000 * __isGlobal(pointer) +
           3000 * __isLocal(pointer);
}

PROBE_KERNEL(genericPointers, kIntegers, kExact) {
    __shared__ unsigned shared[kThreads];
    const unsigned local[2] = {own(in, 1), own(in, 2)};
    shared[threadIdx.x] = threadIdx.x;
    const unsigned* choices[3] = {&shared[threadIdx.x], &local[self() % 2],
                                  reinterpret_cast<const unsigned*>(in) + self()};
    out[self()] = follow(choices[own(in) % 3]);
}

PROBE_KERNEL(blockScan, kIntegers, kExact) {
    __shared__ Word sums[2][kThreads];
    int from = 0;
    sums[from][threadIdx.x] = own(in);
    for (unsigned step = 1; step < kThreads; step *= 2, from = 1 - from) {
        __syncthreads();
        sums[1 - from][threadIdx.x] =
            sums[from][threadIdx.x] + (threadIdx.x >= step ? sums[from][threadIdx.x - step] : 0);
    }
    out[self()] = sums[from][threadIdx.x];
}

PROBE_KERNEL(bitonicSort, kIntegers, kExact) {
    __shared__ unsigned keys[kThreads];
    keys[threadIdx.x] = own(in);
    for (unsigned run = 2; run <= kThreads; run *= 2) {
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            __syncthreads();
            const unsigned partner = threadIdx.x ^ gap;
            if (partner > threadIdx.x &&
                (keys[threadIdx.x] > keys[partner]) == ((threadIdx.x & run) == 0)) {
                const unsigned key = keys[partner];
                keys[partner] = keys[threadIdx.x];
                keys[threadIdx.x] = key;
            }
        }
    }
    __syncthreads();
    out[self()] = keys[threadIdx.x];
}

PROBE_KERNEL(tileProduct, kAngles, kExact) {
    __shared__ float left[16][16];
    __shared__ float right[16][17];
    const unsigned row = threadIdx.x / 16;
    const unsigned column = threadIdx.x % 16;
    left[row][column] = __uint_as_float(own(in));
    right[row][column] = __uint_as_float(own(in, 1));
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; ++k) {
        sum += left[row][k] * right[k][column];
    }
    out[self()] = __float_as_uint(sum);
}

// ptxas may fuse these two, and the simulator never does. They then differ by the rounding of the
// product, which is under 16.
PROBE_KERNEL(unfusedMultiplyAdd, kAngles, "f32 1 4.8e-7") {
    unsigned result = 0;
    asm("mul.f32 %0, %1, %2; add.f32 %0, %0, %3;"
        : "+r"(result)
        : "r"(own(in)), "r"(own(in, 1)), "r"(own(in, 2)));
    out[self()] = result;
}

PROBE_KERNEL(asynchronousCopy, kIntegers, kExact) {
    __shared__ ulonglong2 staged[kThreads];
    if (threadIdx.x % 2 == 0) {
        __pipeline_memcpy_async(&staged[threadIdx.x], in + 2 * self(), 16);
    } else {
        __pipeline_memcpy_async(&staged[threadIdx.x], in + 2 * self(), 16, 5);
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    const ulonglong2 pair = staged[kThreads - 1 - threadIdx.x];
    out[self()] = pair.x ^ pair.y;
}

PROBE_KERNEL(integerAtomics, kIntegers, kExact) {
    auto* wide = reinterpret_cast<unsigned long long*>(out) + self() % 8 * 16;
    auto* narrow = reinterpret_cast<unsigned*>(wide + 4);
    atomicAdd(&wide[0], in[3 * self()]);
    atomicMax(&wide[1], in[3 * self() + 2] >> 3);
    const Word tripled = in[3 * self() + 1] * 3;
    atomicMin(reinterpret_cast<long long*>(&wide[2]), static_cast<long long>(tripled));
    atomicXor(&wide[3], in[3 * self()]);
    atomicSub(&narrow[0], own(in));
    atomicMin(reinterpret_cast<int*>(&narrow[1]), static_cast<int>(own(in) * 5));
    atomicOr(&narrow[2], own(in) & own(in, 1) & own(in, 2) & 0x7f7f7f7f);
    atomicInc(&narrow[3], 36);
    atomicDec(&narrow[4], 50);
}

PROBE_KERNEL(swaps, kIntegers, kExact) {
    auto* words = reinterpret_cast<unsigned*>(&out[self()]);
    atomicExch(&words[0], own(in));
    const unsigned old = atomicCAS(&words[0], own(in, 1), own(in, 2));
    atomicCAS(reinterpret_cast<unsigned short*>(&words[1]), static_cast<unsigned short>(self() % 2),
              static_cast<unsigned short>(old));
}

PROBE_KERNEL(sharedHistogram, kIntegers, kExact) {
    __shared__ unsigned bins[kThreads];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[own(in) % 251], threadIdx.x);
    __syncthreads();
    out[self()] = bins[threadIdx.x];
}

// Global memory flushes subnormals, and shared memory does not.
PROBE_KERNEL(floatAtomics, kFloats, kExact) {
    __shared__ float shared[kThreads];
    auto* global = reinterpret_cast<float*>(&out[self()]);
    global[0] = shared[threadIdx.x] = __uint_as_float(own(in));
    atomicAdd(&global[0], __uint_as_float(own(in, 1)));
    atomicAdd(&shared[threadIdx.x], __uint_as_float(own(in, 1)));
    global[1] = shared[threadIdx.x];
}

PROBE_KERNEL(doubleAtomics, kDoubles, "f64 0 0") {
    out[self()] = in[3 * self()];
    atomicAdd(reinterpret_cast<double*>(&out[self()]), __longlong_as_double(in[3 * self() + 1]));
}

PROBE_KERNEL(halfAtomics, kHalves, kExact) {
    out[self()] = own(in);
    atomicAdd(reinterpret_cast<__half2*>(&out[self()]),
              *reinterpret_cast<const __half2*>(&in[3 * self() + 1]));
}

}  // namespace
