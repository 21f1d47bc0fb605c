// Hopper's tensor memory accelerator (TMA), and the barriers that wait for it, for rungs 7 and up.
//
// The host describes a matrix in a tensor map. One thread can then ask for a whole box of it. The
// TMA works out the addresses, puts zeros for what lies outside the matrix, and swizzles the box as
// swizzled_tiles.cuh does. An mbarrier counts the bytes as they land.
#pragma once

#include <cudaTypedefs.h>

#include <cstdint>

#include "swizzled_tiles.cuh"

// The swizzle goes by the address, and repeats after 8 rows of 128 bytes.
constexpr int kSwizzleBytes = 1024;

// The capability, times 10, for which the code that this GPU would run for a kernel was compiled.
template <typename Kernel>
int ptxVersionOf(Kernel kernel) {
    cudaFuncAttributes attributes;
    CUDA_CHECK(cudaFuncGetAttributes(&attributes, kernel));
    return attributes.ptxVersion;
}

// For any other capability than 9.0, the kernels that need Hopper's instructions are empty, and
// must not be launched.
template <typename Kernel>
bool runsAsHopper(Kernel kernel) {
    return ptxVersionOf(kernel) == 90;
}

// Describes a row-major matrix of halves or floats, in boxes of 128 bytes by `boxHeight` rows.
template <typename T>
CUtensorMap describeMatrix(const T* elements, int height, int width, size_t pitch, int boxHeight) {
    // The function is the driver's. Asking the runtime for it saves linking with libcuda.
    void* encode = nullptr;
#if CUDART_VERSION >= 12050
    CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000,
                                                cudaEnableDefault));
#else
    CUDA_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &encode, cudaEnableDefault));
#endif
    const cuuint64_t sizes[] = {(cuuint64_t)width, (cuuint64_t)height};
    const cuuint64_t rowBytes = pitch * sizeof(T);
    const cuuint32_t box[] = {128 / sizeof(T), (cuuint32_t)boxHeight};
    const cuuint32_t steps[] = {1, 1};
    CUtensorMap map;
    const CUresult result = ((PFN_cuTensorMapEncodeTiled_v12000)encode)(
        &map, sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_FLOAT16 : CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2,
        (void*)elements, sizes, &rowBytes, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
        CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    CUDA_CHECK(result == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue);
    return map;
}

// A kernel takes these as a __grid_constant__ parameter, so that the TMA can read them in place.
struct InputMaps {
    CUtensorMap a;
    CUtensorMap b;
};

inline InputMaps describeInputs(Matrix a, Matrix b, int tileHeight) {
    return {describeMatrix(a.elements, a.height, a.width, a.pitch, tileHeight),
            describeMatrix(b.elements, b.height, b.width, b.pitch, kPanel)};
}

#if __CUDA_ARCH__ == 900

// The block's dynamic shared memory as a T, from the first address at which a swizzle starts. The
// launch must give it sizeof(T) + kSwizzleBytes.
template <typename T>
__device__ T& alignedShared() {
    extern __shared__ unsigned char sharedBytes[];
    return *(T*)&sharedBytes[-sharedAddress(sharedBytes) % kSwizzleBytes];
}

// An mbarrier goes through phases, counted from 0. A phase ends when this many threads have
// arrived, and all the bytes that they announced have landed.
__device__ inline void initBarrier(uint64_t* barrier, int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(sharedAddress(barrier)), "r"(arrivals)
                 : "memory");
}

// The TMA is not sure to see what this thread has written to shared memory until after this.
__device__ inline void showWritesToTma() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void arrive(uint64_t* barrier) {
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(sharedAddress(barrier)) : "memory");
}

__device__ inline void arriveAndExpect(uint64_t* barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(sharedAddress(barrier)),
                 "r"(bytes)
                 : "memory");
}

// Waits for the end of a phase. The barrier remembers only whether its phase is odd or even.
__device__ inline void awaitPhase(uint64_t* barrier, unsigned phase) {
    asm volatile(
        "{ .reg .pred over;"
        "  again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1;"
        "  @!over bra again; }" ::"r"(sharedAddress(barrier)),
        "r"(phase % 2)
        : "memory");
}

__device__ inline void startBox(void* to, const CUtensorMap* map, int top, int left,
                                uint64_t* barrier) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {%2, %3}], [%4];" ::"r"(sharedAddress(to)),
        "l"(map), "r"(left), "r"(top), "r"(sharedAddress(barrier))
        : "memory");
}

// One thread starts all the copies of a step, whose first term is `start`. The barrier's phase ends
// when they have landed.
template <int kHeight, int kWidth>
__device__ void startBoxes(Tiles<kHeight, kWidth>& tiles, const InputMaps& maps, int top, int left,
                           int start, uint64_t* barrier) {
    arriveAndExpect(barrier, sizeof tiles);
    startBox(tiles.a, &maps.a, top, start, barrier);
#pragma unroll
    for (int panel = 0; panel < Tiles<kHeight, kWidth>::kPanels; ++panel) {
        startBox(tiles.b[panel], &maps.b, start, left + panel * kPanel, barrier);
    }
}

#endif
