// The toolkit's cuda_occupancy.h knows each architecture's units of allocation.
#include "sim/timing/occupancy.h"

#include <cuda_occupancy.h>

#include <algorithm>
#include <utility>

#include "sim/exec/device.h"

namespace sim::timing {

Occupancy occupancyOf(const Subject& subject) {
    const Gpu& gpu = subject.gpu;
    cudaOccDeviceProp properties;
    properties.computeMajor = static_cast<int>(gpu.capability) / 10;
    properties.computeMinor = static_cast<int>(gpu.capability) % 10;
    properties.maxThreadsPerBlock = device::kMaxBlockThreads;
    properties.maxThreadsPerMultiprocessor = static_cast<int>(gpu.threadsPerSm);
    properties.regsPerBlock = properties.regsPerMultiprocessor =
        static_cast<int>(gpu.registersPerSm);
    properties.warpSize = kWarpSize;
    properties.sharedMemPerBlock = device::kSharedBytes;
    properties.sharedMemPerMultiprocessor = static_cast<std::size_t>(gpu.sharedBytesPerSm);
    properties.reservedSharedMemPerBlock = static_cast<std::size_t>(gpu.reservedSharedBytes);
    properties.sharedMemPerBlockOptin =
        properties.sharedMemPerMultiprocessor - properties.reservedSharedMemPerBlock;
    properties.numSms = static_cast<int>(gpu.sms);

    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = device::kMaxBlockThreads;
    kernel.numRegs = static_cast<int>(subject.resources.registers);
    kernel.sharedSizeBytes = subject.program.staticSharedBytes;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = subject.dynamicSharedBytes;
    kernel.numBlockBarriers = 1;

    const cudaOccDeviceState state;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state,
                                                static_cast<int>(subject.blockThreads),
                                                subject.dynamicSharedBytes) != CUDA_OCC_SUCCESS) {
        return {0, "capability"};
    }
    Occupancy occupancy{static_cast<unsigned>(result.blockLimitWarps), "warps",
                        static_cast<unsigned>(result.allocatedSharedMemPerBlock)};
    for (const auto& [blocks, limit] : {std::pair(static_cast<int>(gpu.blocksPerSm), "blocks"),
                                        std::pair(result.blockLimitRegs, "registers"),
                                        std::pair(result.blockLimitSharedMem, "shared")}) {
        if (static_cast<unsigned>(blocks) < occupancy.blocks) {
            occupancy.blocks = static_cast<unsigned>(blocks);
            occupancy.limit = limit;
        }
    }
    return occupancy;
}

}  // namespace sim::timing
