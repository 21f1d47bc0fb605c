// Threads that do not meet where they should, or never finish.
#include <cassert>

#include "case.h"

__global__ void barrierInEachBranch(int* out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads();  // error: barrier-divergence
        atomicAdd(&out[64], 1);
    } else {
        atomicAdd(&out[65], 1);
        __syncthreads();  // related
        out[threadIdx.x] = 2;
    }
}
CASE("warps-at-different-barriers") {
    Buffer<int> out(66, zeros);
    barrierInEachBranch<<<3, 64>>>(out);
}

__global__ void barrierUnderTheGuard(int* out) {
    __shared__ int partial[64];
    const int t = threadIdx.x;
    partial[t] = t;
    __syncthreads();
    if (t < 16) {
        partial[t] += partial[t + 16];
        __syncthreads();  // error: barrier-divergence
        partial[t + 16] = 0;
    }
    __syncthreads();  // related
    out[t] = t;
}
CASE("lanes-at-different-barriers") {
    Buffer<int> out(64);
    barrierUnderTheGuard<<<1, 64>>>(out);
}

__global__ void returnEarly(int* out, int n) {
    __shared__ int tile[64];
    if (threadIdx.x >= n) {
        return;
    }
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();  // warning: barrier-divergence
    out[threadIdx.x] = tile[n - 1 - threadIdx.x];
}
CASE("return-before-a-barrier") {
    Buffer<int> out(50);
    returnEarly<<<1, 64>>>(out, 50);
    out.expectEach([](int i) { return 49 - i; });
}

__global__ void barrierInStrideLoop(int* out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = i;
        __syncthreads();  // warning: barrier-divergence
    }
}
CASE("barrier-in-an-uneven-loop") {
    Buffer<int> out(100);
    barrierInStrideLoop<<<1, 64>>>(out, 100);
    out.expectEach(indices);
}

__global__ void maskOmitsCaller(int* out) {
    out[threadIdx.x] = __shfl_sync(0xffff, threadIdx.x, 0);  // error: invalid-shuffle "mask"
}
CASE("mask-omits-the-caller") {
    Buffer<int> out(32);
    maskOmitsCaller<<<1, 32>>>(out);
}

__global__ void ballotOmitsCaller(unsigned* out) {
    out[threadIdx.x] = __ballot_sync(1, threadIdx.x % 2);  // error: invalid-shuffle "mask"
}
CASE("ballot-mask-omits-the-caller") {
    Buffer<unsigned> out(32);
    ballotOmitsCaller<<<1, 32>>>(out);
}

__global__ void fullMaskInBranch(int* out) {
    int value = threadIdx.x;
    if (threadIdx.x < 16) {
        value = __shfl_xor_sync(kAllLanes, value, 1);  // error: invalid-shuffle "mask"
    }
    __syncthreads();
    out[threadIdx.x] = value;
}
CASE("mask-names-lanes-that-never-come") {
    Buffer<int> out(32);
    fullMaskInBranch<<<1, 32>>>(out);
}

__global__ void sumAfterReturning(int* out, int n) {
    if (threadIdx.x >= n) {
        return;
    }
    int sum = threadIdx.x;
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_down_sync(kAllLanes, sum, offset);  // error: invalid-shuffle
    }
    if (threadIdx.x == 0) {
        *out = sum;
    }
}
CASE("value-from-an-exited-lane") {
    Buffer<int> out(1);
    sumAfterReturning<<<1, 32>>>(out, 20);
}

__global__ void sumPartialWarp(int* out) {
    int sum = threadIdx.x;
    for (int offset = 16; offset > 0; offset /= 2) {
        sum += __shfl_xor_sync(kAllLanes, sum, offset);  // error: invalid-shuffle
    }
    out[threadIdx.x] = sum;
}
CASE("value-from-beyond-the-block") {
    Buffer<int> out(48);
    sumPartialWarp<<<1, 48>>>(out);
}

__global__ void readOutsideTheMask(int* out) {
    const int t = threadIdx.x;
    if (t < 16) {
        out[t] = __shfl_down_sync(0xffff, t, 8);  // error: invalid-shuffle
    }
    __syncwarp();
}
CASE("value-from-outside-the-mask") {
    Buffer<int> out(16);
    readOutsideTheMask<<<1, 32>>>(out);
}

__global__ void lockNeverReleased(int* lock) {
    while (atomicCAS(lock, 0, 1) != 0) {  // error: timeout
    }
}
CASE("lock-never-released") {
    Buffer<int> lock(1, zeros);
    lockNeverReleased<<<2, 1>>>(lock);
}

__global__ void flagBehindBarrier(int* flag) {
    if (threadIdx.x == 0) {
        while (atomicAdd(flag, 0) == 0) {  // error: timeout
        }
    }
    __syncthreads();
    atomicExch(flag, 1);
}
CASE("flag-set-after-the-barrier") {
    Buffer<int> flag(1, zeros);
    flagBehindBarrier<<<1, 64>>>(flag);
}

__global__ void strideOfZero(int* out, int n) {
    const int stride = blockDim.x * blockIdx.x;
    for (int i = globalIndex(); i < n; i += stride) {  // error: timeout "loop"
        atomicAdd(out, i);
    }
}
CASE("stride-of-zero") {
    Buffer<int> out(1, zeros);
    strideOfZero<<<4, 32>>>(out, 1000);
}

__global__ void halveForEver(int* out) {
    for (int stride = blockDim.x / 2; stride >= 0; stride /= 2) {  // error: timeout "loop"
        out[threadIdx.x] += stride;
        __syncthreads();
    }
}
CASE("endless-loop-with-a-barrier") {
    Buffer<int> out(64, zeros);
    halveForEver<<<1, 64>>>(out);
}

__global__ void endlessOuterLoop(float* out, int n, int step) {
    float sum = 0;
    for (int tile = 0; tile < n; tile += step) {  // error: timeout "loop"
        for (int k = 0; k < n; ++k) {
            sum += out[k];
        }
    }
    *out = sum;
}
CASE("endless-loop-around-a-finite-one") {
    Buffer<float> out(100, ones);
    endlessOuterLoop<<<1, 1>>>(out, 100, 0);
}

__global__ void assertSmall(int limit) {
    assert(threadIdx.x < limit);  // error: crash "threadIdx.x < limit"
}
CASE("failed-assertion") {
    assertSmall<<<2, 64>>>(40);
}

__device__ __noinline__ int descend(int n) {
    return n == 0 ? 1 : descend(n - 2) / 3 + n;  // error: crash "recurs"
}
__global__ void recurseForEver(int* out, int n) {
    *out = descend(n);
}
CASE("endless-recursion") {
    Buffer<int> out(1);
    recurseForEver<<<1, 1>>>(out, 7);
}
