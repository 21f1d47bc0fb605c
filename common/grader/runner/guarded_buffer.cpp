#include "grader/runner/guarded_buffer.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/check.h"
#include "runtime/poison.h"

namespace grader {
namespace {

// In floats. It keeps cudaMalloc's alignment, and takes the overrun of many whole blocks.
constexpr std::size_t kGuard = 16384;

std::unique_ptr<float, void (*)(float*)> allocateZeros(bool isOnHost, std::size_t count) {
    if (isOnHost) {
        return {static_cast<float*>(std::calloc(count, sizeof(float))),
                [](float* block) { std::free(block); }};
    }
    float* block = nullptr;
    if (cudaMalloc(&block, count * sizeof(float)) == cudaSuccess) {
        CUDA_CHECK(cudaMemset(block, 0, count * sizeof(float)));
    }
    return {block, [](float* device) { cudaFree(device); }};
}

}  // namespace

GuardedBuffer::GuardedBuffer(const Request& request, std::size_t index)
    : isOnHost_(request.isOnHost),
      guard_(isOnHost_ || request.hasDeviceGuards ? kGuard : 0),
      given_(request.buffers[index].given),
      givenStart_(guard_ + request.buffers[index].length - given_),
      block_(allocateZeros(isOnHost_, givenStart_ + given_ + guard_)) {
    if (!block_) {
        throw std::bad_alloc();
    }
    const std::vector<float> poison = course::poisonedFloats(guard_);
    copy(block_.get(), poison.data(), guard_);
    copy(block_.get() + givenStart_ + given_, poison.data(), guard_);
}

void GuardedBuffer::write(const std::vector<float>& values) {
    copy(block_.get() + givenStart_, values.data(), given_);
}

bool GuardedBuffer::isGuardDamaged() const {
    const auto isIntact = [this](std::size_t start) {
        const std::vector<float> zone = copyOut(start, guard_);
        return std::all_of(zone.begin(), zone.end(), course::isPoison);
    };
    return !isIntact(0) || !isIntact(givenStart_ + given_);
}

void GuardedBuffer::copy(float* to, const float* from, std::size_t count) const {
    if (isOnHost_) {
        std::copy_n(from, count, to);
    } else {
        CUDA_CHECK(cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDefault));
    }
}

std::vector<float> GuardedBuffer::copyOut(std::size_t start, std::size_t count) const {
    std::vector<float> values(count);
    copy(values.data(), block_.get() + start, count);
    return values;
}

}  // namespace grader
