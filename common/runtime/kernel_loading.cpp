#include "runtime/kernel_loading.h"

#include <dlfcn.h>

#include <vector>

namespace {

// Inside a function, because kernels are registered before main, in no known order with globals.
std::vector<const void*>& registeredKernels() {
    static std::vector<const void*> kernels;
    return kernels;
}

}  // namespace

// CUDA has no call that lists a program's kernels, but the code that nvcc generates announces each
// one through this function of libcudart. We take note, and pass the call on.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __cudaRegisterFunction(void** module, const char* kernel, char* deviceFunction,
                                       const char* name, int threadLimit, uint3* threadIndex,
                                       uint3* blockIndex, dim3* blockSize, dim3* gridSize,
                                       int* warpWidth) {
    registeredKernels().push_back(kernel);
    const auto original = reinterpret_cast<decltype(&__cudaRegisterFunction)>(
        dlsym(RTLD_NEXT, "__cudaRegisterFunction"));
    original(module, kernel, deviceFunction, name, threadLimit, threadIndex, blockIndex, blockSize,
             gridSize, warpWidth);
}

namespace course {

cudaError_t loadKernels() {
    for (const void* kernel : registeredKernels()) {
        // To answer this, CUDA has to load the kernel.
        cudaFuncAttributes attributes{};
        const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
        if (status != cudaSuccess) {
            return status;
        }
    }
    return cudaSuccess;
}

}  // namespace course
