#include "grader/runner/api.h"

#include <dlfcn.h>

#include <cstdio>
#include <string>

#include "grader/runner/call.h"
#include "runtime/check.h"

namespace grader {
namespace {

float* allocateOnDevice(std::size_t count) {
    float* block = nullptr;
    if (cudaMalloc(&block, count * sizeof(float)) == cudaSuccess) {
        CUDA_CHECK(cudaMemset(block, 0, count * sizeof(float)));
    }
    return block;
}

constexpr Memory kDeviceMemory{
    allocateOnDevice, [](float* block) { cudaFree(block); },
    [](float* to, const float* from, std::size_t count) {
        CUDA_CHECK(cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDefault));
    }};

// Only the simulator has this. It names a buffer, and watches an input or forgets an output.
void markBuffer(const float* data, const char* name, bool isInput) {
    using Mark = void (*)(const void*, const char*, int);
    if (const auto mark = reinterpret_cast<Mark>(dlsym(RTLD_DEFAULT, "labSimMarkBuffer"))) {
        mark(data, name, isInput ? 1 : 0);
    }
}

void await() {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}

}  // namespace

const Memory& api::memoryFor(const Request& request) {
    return request.isOnHost ? kHostMemory : kDeviceMemory;
}

bool api::prepare(const Request& request, const std::vector<GuardedBuffer>& buffers) {
    std::uint64_t floats = 0;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        markBuffer(buffers[i].data(), request.buffers[i].name.data(), i + 1 < buffers.size());
        floats += request.buffers[i].length;
    }
    if (request.isInPlace) {
        kDeviceMemory.copy(buffers.back().data(), buffers[0].data(), request.buffers[0].length);
    }
    await();
    // The submission needs room for copies of its own.
    std::size_t free = 0;
    std::size_t total = 0;
    CUDA_CHECK(cudaMemGetInfo(&free, &total));
    return free / sizeof(float) > (request.isOnHost ? 2 * floats : floats / 2);
}

bool api::call(const Request& request, float* const* buffers) {
    if (request.isOnHost) {
        return callOnHost != nullptr && callOnHost(request.sizes.data(), buffers);
    }
    callOnDevice(request.sizes.data(), buffers);
    await();
    return true;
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
    grader::Reply reply{grader::Reply::kCudaError, status, isOurs ? 0 : line, {}, {}};
    std::snprintf(reply.text.data(), reply.text.size(), "\"%s\" (%s)", cudaGetErrorString(status),
                  cudaGetErrorName(status));
    throw grader::api::Failure{reply};
}
