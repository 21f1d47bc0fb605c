// Lab 11, a larger L1 cache: the kernel asks for no more shared memory than its blocks can use.
//
// An SM's shared memory and its L1 cache are one memory, and the part that is shared is called the
// carveout. Left to itself, the driver leaves room for more blocks than the SM has threads for. The
// rest caches x, and every gather that hits there is a sector that the L2 cache need not send.
#define ABOVE_RUNG_7
#include "7_interpolation_search.cu"  // NOLINT(bugprone-suspicious-include)

// What the blocks of one SM need at full occupancy, in percent of the most that it can have.
int neededCarveout() {
    int threadsEach = 0;
    int bytesEach = 0;
    cudaFuncAttributes kernel = {};
    CUDA_CHECK(cudaDeviceGetAttribute(&threadsEach, cudaDevAttrMaxThreadsPerMultiProcessor, 0));
    CUDA_CHECK(cudaDeviceGetAttribute(&bytesEach, cudaDevAttrMaxSharedMemoryPerMultiprocessor, 0));
    CUDA_CHECK(cudaFuncGetAttributes(&kernel, sparseMultiplyKernel));
    const int neededBytes = threadsEach / kBlockSize * kernel.sharedSizeBytes;
    return (100 * neededBytes - 1) / bytesEach + 1;
}

void launchSparseMultiply(CsrMatrix a, const float* x, float* y) {
    // It is only a hint, which the driver rounds up to a size that the GPU has.
    static const int percent = neededCarveout();
    CUDA_CHECK(cudaFuncSetAttribute(sparseMultiplyKernel,
                                    cudaFuncAttributePreferredSharedMemoryCarveout, percent));
    multiplyInTiles(a, x, y);
}
