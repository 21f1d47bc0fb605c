// The codes that the runtime's calls return, above all when they are misused.
#include <cassert>

#include "hardware/probe/probe.h"

// The first value is what the body returns, and the second what
// cudaGetLastError then says.
#define PROBE_CALL(name, ...)                                                         \
    const probe::Registration PROBE_JOIN(onLine, __LINE__)(name, probe::kExact, [] {  \
        Fixture f;                                                                    \
        const auto status = static_cast<std::uint64_t>([&] { __VA_ARGS__; }());       \
        return probe::Values{status, static_cast<std::uint64_t>(cudaGetLastError())}; \
    });

namespace {

constexpr std::size_t kBytes = 1024;

struct Fixture {
    probe::Array<char> owner{kBytes};
    probe::Array<char> secondOwner{kBytes};
    char* device = owner.data();
    char* second = secondOwner.data();
    char host[2 * kBytes] = {};
    void* pointer = nullptr;
    int number = -1;
    float time = 0;
    cudaEvent_t event = nullptr;
    cudaStream_t stream = nullptr;
};

__device__ int variable[4];

__global__ void nothing() {}
__global__ __launch_bounds__(128) void bounded() {}
__global__ void store(int* address) {
    *address = 1;
}
__global__ void trapping() {
    __trap();
}
__global__ void asserting(int value) {
    assert(value > 0);
}

cudaError_t launch(dim3 grid, dim3 block, std::size_t sharedBytes = 0) {
    nothing<<<grid, block, sharedBytes>>>();
    return cudaPeekAtLastError();
}

int occupancy(int threads) {
    int blocks = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, 0);
    return blocks;
}

int memoryType(const void* pointer) {
    cudaPointerAttributes attributes{};
    cudaPointerGetAttributes(&attributes, pointer);
    return attributes.type;
}

// clang-format off
PROBE_CALL("launch of 1024 threads", return launch(1, 1024))
PROBE_CALL("launch of 1025 threads", return launch(1, 1025))
PROBE_CALL("launch of 64 x 32 threads", return launch(1, dim3(64, 32)))
PROBE_CALL("launch of 65 threads along z", return launch(1, dim3(1, 1, 65)))
PROBE_CALL("launch of no blocks", return launch(0, 32))
PROBE_CALL("launch of no threads", return launch(1, 0))
PROBE_CALL("launch of 65536 blocks along y", return launch(dim3(1, 65536), 1))
PROBE_CALL("launch of 2^31 blocks", return launch(1U << 31, 1))
PROBE_CALL("launch with 48 KB shared", return launch(1, 1, 49152))
PROBE_CALL("launch with over 48 KB shared", return launch(1, 1, 49153))
PROBE_CALL("launch past its bounds", bounded<<<1, 129>>>(); return cudaPeekAtLastError())
PROBE_CALL("launch of a host function", return cudaLaunchKernel(reinterpret_cast<const void*>(memoryType), 1, 1, nullptr))
PROBE_CALL("launch error, then a wait", launch(1, 1025); return cudaDeviceSynchronize())
PROBE_CALL("launch error, then a good launch", launch(1, 1025); return launch(1, 1))
PROBE_CALL("shared limit of 1 MB", return cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20))
PROBE_CALL("occupancy of 32 threads", return occupancy(32))
PROBE_CALL("occupancy of 100 threads", return occupancy(100))
PROBE_CALL("occupancy of 768 threads", return occupancy(768))
PROBE_CALL("occupancy of 1025 threads", return occupancy(1025))
PROBE_CALL("occupancy of no threads", return occupancy(0))

PROBE_CALL("malloc of nothing", f.pointer = f.host; return cudaMalloc(&f.pointer, 0) + 1000 * (f.pointer != nullptr))
PROBE_CALL("malloc of too much", return cudaMalloc(&f.pointer, std::size_t{1} << 50))
PROBE_CALL("malloc into null", return cudaMalloc(static_cast<void**>(nullptr), 4))
PROBE_CALL("managed malloc of nothing", return cudaMallocManaged(&f.pointer, 0))
PROBE_CALL("pitch of 100 bytes", std::size_t pitch = 0; cudaMallocPitch(&f.pointer, &pitch, 100, 2); cudaFree(f.pointer); return pitch)
PROBE_CALL("free of null", return cudaFree(nullptr))
PROBE_CALL("free twice", cudaMalloc(&f.pointer, 4); cudaFree(f.pointer); return cudaFree(f.pointer))
PROBE_CALL("free of host memory", return cudaFree(f.host))
PROBE_CALL("free of the middle", return cudaFree(f.device + 8))
PROBE_CALL("free of pinned memory", cudaMallocHost(&f.pointer, 4); const cudaError_t s = cudaFree(f.pointer); if (s != cudaSuccess) { cudaFreeHost(f.pointer); } return s)
PROBE_CALL("host free of device memory", return cudaFreeHost(f.device))
PROBE_CALL("unregister of plain memory", return cudaHostUnregister(f.host))
PROBE_CALL("type of device memory", return memoryType(f.device + 5))
PROBE_CALL("type of host memory", return memoryType(f.host))

PROBE_CALL("copy of nothing", return cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice))
PROBE_CALL("copy to null", return cudaMemcpy(nullptr, f.host, 4, cudaMemcpyHostToDevice))
PROBE_CALL("copy from null", return cudaMemcpy(f.device, nullptr, 4, cudaMemcpyHostToDevice))
PROBE_CALL("copy past the destination", return cudaMemcpy(f.device, f.host, kBytes + 1, cudaMemcpyHostToDevice))
PROBE_CALL("copy past the source", return cudaMemcpy(f.host, f.device + 4, kBytes, cudaMemcpyDeviceToHost))
PROBE_CALL("copy in, told out", return cudaMemcpy(f.device, f.host, 4, cudaMemcpyDeviceToHost))
PROBE_CALL("copy in, told within the device", return cudaMemcpy(f.device, f.host, 4, cudaMemcpyDeviceToDevice))
PROBE_CALL("copy in, told within the host", return cudaMemcpy(f.device, f.host, 4, cudaMemcpyHostToHost))
PROBE_CALL("copy out, told in", return cudaMemcpy(f.host, f.device, 4, cudaMemcpyHostToDevice))
PROBE_CALL("copy out, told within the device", return cudaMemcpy(f.host, f.device, 4, cudaMemcpyDeviceToDevice))
PROBE_CALL("copy within the device, told in", return cudaMemcpy(f.second, f.device, 4, cudaMemcpyHostToDevice))
PROBE_CALL("copy within the device, told out", return cudaMemcpy(f.second, f.device, 4, cudaMemcpyDeviceToHost))
PROBE_CALL("copy within the host, told in", return cudaMemcpy(f.host, f.host + 8, 4, cudaMemcpyHostToDevice))
PROBE_CALL("copy in no direction", return cudaMemcpy(f.device, f.host, 4, static_cast<cudaMemcpyKind>(7)))
PROBE_CALL("copy with a short pitch", return cudaMemcpy2D(f.device, 8, f.host, 16, 16, 2, cudaMemcpyHostToDevice))
PROBE_CALL("copy to freed memory", cudaMalloc(&f.pointer, 4); cudaFree(f.pointer); return cudaMemcpy(f.pointer, f.host, 4, cudaMemcpyHostToDevice))
PROBE_CALL("copy past a symbol", return cudaMemcpyToSymbol(variable, f.host, 20))
PROBE_CALL("copy to what is no symbol", return cudaMemcpyToSymbol(f.number, f.host, 4))
PROBE_CALL("fill past the end", return cudaMemset(f.device, 0, kBytes + 1))
PROBE_CALL("fill of host memory", return cudaMemset(f.host, 0, 4))

PROBE_CALL("device 99", return cudaSetDevice(99))
PROBE_CALL("attribute of device 99", return cudaDeviceGetAttribute(&f.number, cudaDevAttrWarpSize, 99))
PROBE_CALL("destroying the default stream", return cudaStreamDestroy(nullptr))
PROBE_CALL("recording a null event", return cudaEventRecord(nullptr))
PROBE_CALL("waiting for an unrecorded event", cudaEventCreate(&f.event); return cudaEventSynchronize(f.event))
PROBE_CALL("time of an unrecorded event", cudaEventCreate(&f.event); return cudaEventElapsedTime(&f.time, f.event, f.event))
PROBE_CALL("time of an untimed event", cudaEventCreateWithFlags(&f.event, cudaEventDisableTiming); cudaEventRecord(f.event); cudaEventSynchronize(f.event); return cudaEventElapsedTime(&f.time, f.event, f.event))

PROBE_CALL("fault at a null pointer", store<<<1, 1>>>(nullptr); return cudaDeviceSynchronize())
PROBE_CALL("fault at an odd address", store<<<1, 1>>>(reinterpret_cast<int*>(f.device + 1)); return cudaDeviceSynchronize())
PROBE_CALL("fault at a trap", trapping<<<1, 1>>>(); return cudaDeviceSynchronize())
PROBE_CALL("fault at an assertion", asserting<<<1, 1>>>(0); return cudaDeviceSynchronize())
PROBE_CALL("fault seen by a copy", store<<<1, 1>>>(nullptr); return cudaMemcpy(f.host, f.device, 4, cudaMemcpyDeviceToHost))
PROBE_CALL("fault, then a malloc", store<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); cudaGetLastError(); return cudaMalloc(&f.pointer, 4))
PROBE_CALL("fault, then the last error twice", store<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); return cudaGetLastError())
PROBE_CALL("fault, then a reset", store<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); cudaDeviceReset(); return cudaMalloc(&f.pointer, 4))
// clang-format on

}  // namespace
