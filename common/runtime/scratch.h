// Scratch memory on the device, for a launch function that needs some at every call.
//
//     unsigned* totals = allocateScratch<unsigned>(count);
//     kernel<<<blocks, threads>>>(totals);
//     freeScratch(totals);
//
// cudaMalloc and cudaFree go to the driver, which can take longer than the kernels do, and cudaFree
// waits for the device. These two use CUDA's memory pool, and take their places in the default
// stream as launches do. So it is safe to free right after the last launch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/check.h"

// The memory holds garbage, and is aligned as cudaMalloc's is.
template <typename T>
T* allocateScratch(std::size_t count) {
    // By default the pool gives freed memory back to the driver whenever the host waits.
    int device = 0;
    cudaMemPool_t pool = nullptr;
    std::uint64_t bytesToKeep = UINT64_MAX;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, device));
    CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytesToKeep));

    T* memory = nullptr;
    CUDA_CHECK(cudaMallocAsync(&memory, count * sizeof(T), nullptr));
    return memory;
}

inline void freeScratch(void* memory) {
    CUDA_CHECK(cudaFreeAsync(memory, nullptr));
}
