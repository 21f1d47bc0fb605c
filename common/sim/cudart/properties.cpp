// What a device says of itself.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstring>

#include "sim/cudart/api.h"
#include "sim/cudart/capability.h"
#include "sim/cudart/predicting.h"
#include "sim/exec/device.h"
#include "sim/report/text.h"

namespace sim {
namespace {

struct Attribute {
    cudaDeviceAttr attribute;
    int value;
    int cudaDeviceProp::* field = nullptr;
    std::size_t cudaDeviceProp::* sizeField = nullptr;
};

// The simulator has no clock, bus or cache. These are round figures, so that a program which works
// out a peak rate from them does not divide by zero.
constexpr int kClockKilohertz = 1'000'000;
constexpr int kBusBits = 256;
constexpr int kCacheBytes = 4 << 20;
constexpr int kPolicyWindowBytes = 128 << 20;

constexpr int kConstantBytes = 65536;

using P = cudaDeviceProp;
using namespace device;  // NOLINT(google-build-using-namespace)

constexpr Attribute kAttributes[] = {
    {cudaDevAttrComputeCapabilityMajor, kCapability / 10, &P::major},
    {cudaDevAttrComputeCapabilityMinor, kCapability % 10, &P::minor},
    {cudaDevAttrMultiProcessorCount, kMultiprocessors, &P::multiProcessorCount},
    {cudaDevAttrWarpSize, kWarpSize, &P::warpSize},
    {cudaDevAttrMaxThreadsPerBlock, kMaxBlockThreads, &P::maxThreadsPerBlock},
    {cudaDevAttrMaxBlockDimX, kMaxBlockThreads},
    {cudaDevAttrMaxBlockDimY, kMaxBlockThreads},
    {cudaDevAttrMaxBlockDimZ, kMaxBlockDepth},
    {cudaDevAttrMaxGridDimX, kMaxGridWidth},
    {cudaDevAttrMaxGridDimY, kMaxGridHeight},
    {cudaDevAttrMaxGridDimZ, kMaxGridHeight},
    {cudaDevAttrMaxThreadsPerMultiProcessor, kMultiprocessorThreads,
     &P::maxThreadsPerMultiProcessor},
    {cudaDevAttrMaxBlocksPerMultiprocessor, kMultiprocessorBlocks, &P::maxBlocksPerMultiProcessor},
    {cudaDevAttrMaxRegistersPerBlock, kMultiprocessorRegisters, &P::regsPerBlock},
    {cudaDevAttrMaxRegistersPerMultiprocessor, kMultiprocessorRegisters, &P::regsPerMultiprocessor},
    {cudaDevAttrMaxSharedMemoryPerBlock, kSharedBytes, nullptr, &P::sharedMemPerBlock},
    {cudaDevAttrMaxSharedMemoryPerBlockOptin, kSharedBytesOptIn, nullptr,
     &P::sharedMemPerBlockOptin},
    {cudaDevAttrMaxSharedMemoryPerMultiprocessor, kMultiprocessorSharedBytes, nullptr,
     &P::sharedMemPerMultiprocessor},
    {cudaDevAttrReservedSharedMemoryPerBlock, kReservedSharedBytes, nullptr,
     &P::reservedSharedMemPerBlock},
    {cudaDevAttrTotalConstantMemory, kConstantBytes, nullptr, &P::totalConstMem},
    {cudaDevAttrMaxPitch, kMaxGridWidth, nullptr, &P::memPitch},
    {cudaDevAttrTextureAlignment, 512, nullptr, &P::textureAlignment},
    {cudaDevAttrSurfaceAlignment, 512, nullptr, &P::surfaceAlignment},
    {cudaDevAttrTexturePitchAlignment, 32, nullptr, &P::texturePitchAlignment},
    {cudaDevAttrMaxTexture1DLinearWidth, Array::kMaxLinearTexels},
    {cudaDevAttrGlobalMemoryBusWidth, kBusBits, &P::memoryBusWidth},
    {cudaDevAttrL2CacheSize, kCacheBytes, &P::l2CacheSize},
    {cudaDevAttrMaxPersistingL2CacheSize, kCacheBytes / 4 * 3, &P::persistingL2CacheMaxSize},
    {cudaDevAttrMaxAccessPolicyWindowSize, kPolicyWindowBytes, &P::accessPolicyMaxWindowSize},
    {cudaDevAttrAsyncEngineCount, 2, &P::asyncEngineCount},
    {cudaDevAttrConcurrentKernels, 1, &P::concurrentKernels},
    {cudaDevAttrCanMapHostMemory, 1, &P::canMapHostMemory},
    {cudaDevAttrHostRegisterSupported, 1, &P::hostRegisterSupported},
    {cudaDevAttrCanUseHostPointerForRegisteredMem, 1, &P::canUseHostPointerForRegisteredMem},
    {cudaDevAttrUnifiedAddressing, 1, &P::unifiedAddressing},
    {cudaDevAttrManagedMemory, 1, &P::managedMemory},
    {cudaDevAttrConcurrentManagedAccess, 1, &P::concurrentManagedAccess},
    {cudaDevAttrStreamPrioritiesSupported, 1, &P::streamPrioritiesSupported},
    {cudaDevAttrCooperativeLaunch, 1, &P::cooperativeLaunch},
    {cudaDevAttrMemoryPoolsSupported, 1, &P::memoryPoolsSupported},
#if CUDART_VERSION >= 13000
    {cudaDevAttrClockRate, kClockKilohertz},
    {cudaDevAttrMemoryClockRate, kClockKilohertz},
    {cudaDevAttrGpuOverlap, 1},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
#else
    {cudaDevAttrClockRate, kClockKilohertz, &P::clockRate},
    {cudaDevAttrMemoryClockRate, kClockKilohertz, &P::memoryClockRate},
    {cudaDevAttrGpuOverlap, 1, &P::deviceOverlap},
    {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2, &P::singleToDoublePrecisionPerfRatio},
#endif
};

// Most of these are elements of arrays, which a pointer to a member cannot name.
struct TextureLimit {
    cudaDeviceAttr attribute;
    int value;
    std::size_t offset;
};

constexpr int kMaxCubemapLayers = Array::kMaxLayers / 6 * 6;  // Each cube has six.

constexpr TextureLimit kTextureLimits[] = {
    {cudaDevAttrMaxTexture1DWidth, Array::kMaxWidth, offsetof(P, maxTexture1D)},
    {cudaDevAttrMaxTexture2DWidth, Array::kMaxWidth, offsetof(P, maxTexture2D[0])},
    {cudaDevAttrMaxTexture2DHeight, Array::kMaxHeight, offsetof(P, maxTexture2D[1])},
    {cudaDevAttrMaxTexture2DLinearWidth, Array::kMaxWidth, offsetof(P, maxTexture2DLinear[0])},
    {cudaDevAttrMaxTexture2DLinearHeight, Array::kMaxPitchedHeight,
     offsetof(P, maxTexture2DLinear[1])},
    {cudaDevAttrMaxTexture2DLinearPitch, Array::kMaxPitch, offsetof(P, maxTexture2DLinear[2])},
    {cudaDevAttrMaxTexture2DGatherWidth, Array::kMaxLayerSide, offsetof(P, maxTexture2DGather[0])},
    {cudaDevAttrMaxTexture2DGatherHeight, Array::kMaxLayerSide, offsetof(P, maxTexture2DGather[1])},
    {cudaDevAttrMaxTexture3DWidth, Array::kMaxVolumeSide, offsetof(P, maxTexture3D[0])},
    {cudaDevAttrMaxTexture3DHeight, Array::kMaxVolumeSide, offsetof(P, maxTexture3D[1])},
    {cudaDevAttrMaxTexture3DDepth, Array::kMaxVolumeSide, offsetof(P, maxTexture3D[2])},
    {cudaDevAttrMaxTextureCubemapWidth, Array::kMaxLayerSide, offsetof(P, maxTextureCubemap)},
    {cudaDevAttrMaxTexture1DLayeredWidth, Array::kMaxLayerSide,
     offsetof(P, maxTexture1DLayered[0])},
    {cudaDevAttrMaxTexture1DLayeredLayers, Array::kMaxLayers, offsetof(P, maxTexture1DLayered[1])},
    {cudaDevAttrMaxTexture2DLayeredWidth, Array::kMaxLayerSide,
     offsetof(P, maxTexture2DLayered[0])},
    {cudaDevAttrMaxTexture2DLayeredHeight, Array::kMaxLayerSide,
     offsetof(P, maxTexture2DLayered[1])},
    {cudaDevAttrMaxTexture2DLayeredLayers, Array::kMaxLayers, offsetof(P, maxTexture2DLayered[2])},
    {cudaDevAttrMaxSurface1DWidth, Array::kMaxLayerSide, offsetof(P, maxSurface1D)},
    {cudaDevAttrMaxSurface2DWidth, Array::kMaxWidth, offsetof(P, maxSurface2D[0])},
    {cudaDevAttrMaxSurface2DHeight, Array::kMaxHeight, offsetof(P, maxSurface2D[1])},
    {cudaDevAttrMaxSurface3DWidth, Array::kMaxVolumeSide, offsetof(P, maxSurface3D[0])},
    {cudaDevAttrMaxSurface3DHeight, Array::kMaxVolumeSide, offsetof(P, maxSurface3D[1])},
    {cudaDevAttrMaxSurface3DDepth, Array::kMaxVolumeSide, offsetof(P, maxSurface3D[2])},
    {cudaDevAttrMaxTextureCubemapLayeredWidth, Array::kMaxLayerSide,
     offsetof(P, maxTextureCubemapLayered[0])},
    {cudaDevAttrMaxTextureCubemapLayeredLayers, kMaxCubemapLayers,
     offsetof(P, maxTextureCubemapLayered[1])},
    {cudaDevAttrMaxSurface1DLayeredWidth, Array::kMaxLayerSide,
     offsetof(P, maxSurface1DLayered[0])},
    {cudaDevAttrMaxSurface1DLayeredLayers, Array::kMaxLayers, offsetof(P, maxSurface1DLayered[1])},
    {cudaDevAttrMaxSurface2DLayeredWidth, Array::kMaxLayerSide,
     offsetof(P, maxSurface2DLayered[0])},
    {cudaDevAttrMaxSurface2DLayeredHeight, Array::kMaxLayerSide,
     offsetof(P, maxSurface2DLayered[1])},
    {cudaDevAttrMaxSurface2DLayeredLayers, Array::kMaxLayers, offsetof(P, maxSurface2DLayered[2])},
    {cudaDevAttrMaxSurfaceCubemapLayeredWidth, Array::kMaxLayerSide,
     offsetof(P, maxSurfaceCubemapLayered[0])},
    {cudaDevAttrMaxSurfaceCubemapLayeredLayers, kMaxCubemapLayers,
     offsetof(P, maxSurfaceCubemapLayered[1])},
    {cudaDevAttrMaxSurfaceCubemapWidth, Array::kMaxLayerSide, offsetof(P, maxSurfaceCubemap)},
};

// Any other attribute is 0: a feature that the device lacks.
int valueOf(cudaDeviceAttr attribute) {
    // A program may choose its grid or its kernel by these, so they are the predicted GPU's.
    if (const timing::Gpu* gpu = predictedGpu()) {
        if (attribute == cudaDevAttrL2CacheSize) {
            return static_cast<int>(gpu->l2Bytes);
        }
        if (attribute == cudaDevAttrSingleToDoublePrecisionPerfRatio) {
            return static_cast<int>(std::lround(gpu->fp32Lanes / gpu->fp64Lanes));
        }
    }
    switch (attribute) {
        case cudaDevAttrMultiProcessorCount:
            return static_cast<int>(announceMultiprocessors());
        case cudaDevAttrComputeCapabilityMajor:
            return static_cast<int>(capability().number / 10);
        case cudaDevAttrMaxSharedMemoryPerBlockOptin:
            return static_cast<int>(capability().sharedBytesOptIn);
        case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
            return static_cast<int>(capability().multiprocessorSharedBytes);
        default:
            break;
    }
    for (const Attribute& known : kAttributes) {
        if (known.attribute == attribute) {
            return known.value;
        }
    }
    for (const TextureLimit& limit : kTextureLimits) {
        if (limit.attribute == attribute) {
            return limit.value;
        }
    }
    return 0;
}

}  // namespace
}  // namespace sim

using namespace sim;  // NOLINT(google-build-using-namespace)

extern "C" {

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
    return query(__func__, [&](Runtime& runtime) {
        runtime.deviceNumbered(device);
        result(value) = attr == cudaDevAttrPciBusId ? device : valueOf(attr);
    });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
    return query("cudaGetDeviceProperties", [&](Runtime& runtime) {
        runtime.deviceNumbered(device);
        cudaDeviceProp& properties = result(prop) = {};
        std::strncpy(properties.name, "PTX simulator", sizeof properties.name);
        properties.totalGlobalMem = kMemoryBytes;
        properties.pciBusID = device;
        properties.uuid.bytes[0] = static_cast<char>(device);
        for (const TextureLimit& limit : kTextureLimits) {
            std::memcpy(reinterpret_cast<char*>(&properties) + limit.offset, &limit.value,
                        sizeof limit.value);
        }
        for (const Attribute& known : kAttributes) {
            if (known.field != nullptr) {
                properties.*known.field = valueOf(known.attribute);
            }
            if (known.sizeField != nullptr) {
                properties.*known.sizeField = static_cast<std::size_t>(valueOf(known.attribute));
            }
        }
        for (int axis = 0; axis < 3; ++axis) {
            properties.maxThreadsDim[axis] =
                valueOf(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
            properties.maxGridSize[axis] =
                valueOf(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
        }
    });
}

cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device) {
    return query(__func__, [&](Runtime& runtime) {
        runtime.deviceNumbered(device);
        std::snprintf(&result(pciBusId), std::max(len, 0), "0000:%02X:00.0", device);
    });
}

// The domain before the bus may be left out, and so may the function at the end.
cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* pciBusId) {
    return query(__func__, [&](Runtime& runtime) {
        const std::string_view id(&given(pciBusId));
        const std::string_view place = id.substr(0, id.rfind(".0"));
        for (std::size_t bus = 0; bus < runtime.devices.size(); ++bus) {
            const std::string own = concat("0", bus, ":00");
            if (place == own || place == "0000:" + own || place == "00000000:" + own) {
                result(device) = static_cast<int>(bus);
                return;
            }
        }
        fail(cudaErrorInvalidDevice);
    });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* maxWidthInElements,
                                                 const cudaChannelFormatDesc* /*fmtDesc*/,
                                                 int device) {
    return query(__func__, [&](Runtime& runtime) {
        runtime.deviceNumbered(device);
        result(maxWidthInElements) = Array::kMaxLinearTexels;
    });
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
    return query(__func__, [&](Runtime&) { result(runtimeVersion) = CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
    return cudaRuntimeGetVersion(driverVersion);
}

}  // extern "C"
