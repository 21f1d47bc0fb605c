#include "grader/runner/api.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>

#include "runtime/check.h"

namespace grader {
namespace {

std::byte* allocateOnDevice(std::size_t count) {
    std::byte* block = nullptr;
    if (cudaMalloc(&block, count) == cudaSuccess) {
        CUDA_CHECK(cudaMemset(block, 0, count));
    }
    return block;
}

std::byte* allocatePinned(std::size_t count) {
    std::byte* block = nullptr;
    if (cudaMallocHost(&block, count) == cudaSuccess) {
        std::memset(block, 0, count);
    }
    return block;
}

constexpr Memory kDeviceMemory{allocateOnDevice, [](std::byte* block) { cudaFree(block); },
                               [](std::byte* to, const std::byte* from, std::size_t count) {
                                   CUDA_CHECK(cudaMemcpy(to, from, count, cudaMemcpyDefault));
                               }};

// A cudaMemcpy would wait for the submission's work, and so hide that it returned too early.
constexpr Memory kPinnedMemory{
    allocatePinned, [](std::byte* block) { cudaFreeHost(block); },
    [](std::byte* to, const std::byte* from, std::size_t count) { std::copy_n(from, count, to); }};

// Calls a function that only the simulator has (sim/cudart/extensions.cpp).
template <typename... Arguments>
void tellSimulator(const char* function, Arguments... arguments) {
    if (const auto tell = reinterpret_cast<void (*)(Arguments...)>(dlsym(RTLD_DEFAULT, function))) {
        tell(arguments...);
    }
}

// The same for those that start and stop the timeline of a prediction.
template <typename Result>
void markTimeline(const Request& request, const char* function) {
    const auto mark = reinterpret_cast<Result (*)()>(dlsym(RTLD_DEFAULT, function));
    if (request.header.isPredicted && mark != nullptr) {
        mark();
    }
}

void await() {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}

}  // namespace

const Memory& api::memoryFor(const Request& request, std::size_t buffer) {
    if (request.buffers[buffer].isPinned) {
        return kPinnedMemory;
    }
    return request.header.isOnHost ? kHostMemory : kDeviceMemory;
}

bool api::prepare(const Request& request, const std::vector<GuardedBuffer>& buffers) {
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        const Request::Buffer& buffer = request.buffers[i];
        if (request.header.isPredicted && buffer.isInput && buffer.given == 0) {
            constexpr int kOrdinaryByte = 0x3c;  // Floats of it are 0.0115, and halves 1.06.
            CUDA_CHECK(cudaMemset(buffers[i].data(), kOrdinaryByte, buffer.bytes));
        }
        tellSimulator<const void*, const char*, unsigned, int, int>(
            "labSimMarkBuffer", buffers[i].data(), buffer.name.data(), buffer.elementBytes,
            buffer.isOutput ? 0 : 1, buffer.isInput ? 0 : 1);
    }
    if (request.header.isInPlace) {
        kDeviceMemory.copy(buffers.back().data(), buffers[0].data(), request.buffers[0].bytes);
    }
    await();
    // The submission needs room for copies of its own.
    std::size_t free = 0;
    std::size_t total = 0;
    CUDA_CHECK(cudaMemGetInfo(&free, &total));
    return free > (request.header.isOnHost ? 2 * request.totalBytes() : request.totalBytes() / 2);
}

bool api::call(const Request& request, const spec::Arguments& arguments) {
    bool isThere = true;
    tellSimulator("labSimReportOperations", 1);
    markTimeline<void>(request, "labSimStartTimeline");
    if (request.header.isOnHost) {
        isThere = spec::callLabOnHost != nullptr && spec::callLabOnHost(arguments);
    } else {
        spec::callLab(arguments);
    }
    markTimeline<double>(request, "labSimStopTimeline");
    tellSimulator("labSimReportOperations", 0);
    return isThere;
}

void api::endCall() {
    await();
}

// The simulator ends its report as the program exits.
void api::close() {}

}  // namespace grader

// A line counts only if it is the submission's own.
void course::failCudaCall(cudaError_t status, const char* file, int line) {
    const std::string path = file;
    const bool isOurs =
        path.rfind("common/", 0) == 0 || path.find("/call.cpp") != std::string::npos;
    grader::Reply reply{grader::Reply::kCudaError, status, isOurs ? 0 : line, {}};
    std::snprintf(reply.text.data(), reply.text.size(), "\"%s\" (%s)", cudaGetErrorString(status),
                  cudaGetErrorName(status));
    throw grader::api::Failure{reply};
}
