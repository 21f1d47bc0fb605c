// A kernel's attributes and occupancy.
#include "sim/cudart/kernel.h"

#include <algorithm>

#include "sim/exec/device.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// CUDA 13 changed the code for a function that is no kernel.
constexpr cudaError_t kNoKernel =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;

Symbol& symbolOf(Runtime& runtime, const void* standIn) {
    const auto found = runtime.kernels.find(standIn);
    if (found == runtime.kernels.end()) {
        refuse(kNoKernel, "gets something that is not a kernel.",
               "Pass the name of a __global__ function.");
    }
    return found->second;
}

const Program& programOf(Runtime& runtime, const Symbol& symbol) {
    const Program* program = runtime.imageOf(*symbol.module).kernel(symbol.name);
    if (program == nullptr) {
        refuseUnsupported(concat("needs ", plainName(symbol.name),
                                 ", which is not in the PTX that the simulator runs."));
    }
    return *program;
}

}  // namespace

Kernel::Kernel(Runtime& runtime, const void* standIn)
    : symbol(symbolOf(runtime, standIn)), program(programOf(runtime, symbol)) {}

std::uint32_t Kernel::maxThreads() const {
    const bool isBounded = program.maxThreads != 0 && program.maxThreads < device::kMaxBlockThreads;
    return isBounded ? static_cast<std::uint32_t>(program.maxThreads) : device::kMaxBlockThreads;
}

std::uint32_t Kernel::maxDynamicSharedBytes() const {
    return symbol.maxDynamicSharedBytes.value_or(
        device::kSharedBytes - std::min(device::kSharedBytes, program.staticSharedBytes));
}

}  // namespace sim

using namespace sim;  // NOLINT(google-build-using-namespace)

extern "C" {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
    // PTX does not say how many registers a kernel gets. This many never limit occupancy.
    constexpr int kRegisters = 32;
    return api(__func__, [&](Runtime& runtime) {
        const Kernel kernel(runtime, func);
        cudaFuncAttributes& attributes = result(attr) = {};
        attributes.sharedSizeBytes = kernel.program.staticSharedBytes;
        attributes.localSizeBytes = kernel.program.kernel().localBytes;
        attributes.maxThreadsPerBlock = static_cast<int>(kernel.maxThreads());
        attributes.numRegs = kRegisters;
        attributes.ptxVersion = attributes.binaryVersion = device::kCapability;
        attributes.maxDynamicSharedSizeBytes = static_cast<int>(kernel.maxDynamicSharedBytes());
        attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
    return api(__func__, [&](Runtime& runtime) {
        const Kernel kernel(runtime, func);
        if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
            return;
        }
        if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) {
            refuseUnsupported(
                concat("sets attribute ", static_cast<int>(attr), ", which the simulator lacks."));
        }
        const std::int64_t total = std::int64_t{value} + kernel.program.staticSharedBytes;
        if (value >= 0 && total > device::kSharedBytesOptIn &&
            total <= device::kSharedBytesOfAnyGpu) {
            refuseUnsupported(
                concat("asks for ", total,
                       " bytes of shared memory, as only a newer GPU than the simulator's has."));
        }
        if (value < 0 || total > device::kSharedBytesOptIn) {
            refuse(cudaErrorInvalidValue,
                   concat("asks for ", total, " bytes of shared memory, and a block can have ",
                          device::kSharedBytesOptIn, "."),
                   "Use smaller tiles; cudaDevAttrMaxSharedMemoryPerBlockOptin gives the limit.");
        }
        kernel.symbol.maxDynamicSharedBytes = value;
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache /*cacheConfig*/) {
    return api(__func__, [&](Runtime& runtime) { const Kernel kernel(runtime, func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
    return api("cudaOccupancyMaxActiveBlocksPerMultiprocessor", [&](Runtime& runtime) {
        const Kernel kernel(runtime, func);
        if (blockSize <= 0) {
            refuse(cudaErrorInvalidValue, concat("gets a block of ", blockSize, " threads."),
                   "Give the block's size.");
        }
        Launch launch;
        launch.program = &kernel.program;
        launch.block.x = static_cast<std::uint32_t>(blockSize);
        launch.dynamicSharedBytes = static_cast<std::uint32_t>(dynamicSMemSize);
        const bool fits = launch.block.x <= kernel.maxThreads() &&
                          dynamicSMemSize <= kernel.maxDynamicSharedBytes();
        result(numBlocks) = fits ? static_cast<int>(launch.blocksPerMultiprocessor()) : 0;
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        numBlocks, func, blockSize, dynamicSMemSize, cudaOccupancyDefault);
}

}  // extern "C"
