#include "grader/runner/guarded_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "runtime/check.h"

namespace grader {
namespace {

// In floats. It keeps cudaMalloc's alignment, and takes the overrun of many whole blocks.
constexpr std::size_t kGuard = 16384;

// NaNs, which spoil what they join. No other memory holds them, so even a stray copy of garbage, or
// of another buffer's zone, shows.
std::vector<float> guardZone(std::size_t count, std::size_t bufferIndex) {
    const auto bits = static_cast<std::uint32_t>(0xffda7a00U + bufferIndex);
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    std::vector<float> zone(count, value);
    return zone;
}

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
      zone_(guardZone(guard_, index)),
      given_(request.buffers[index].given),
      givenStart_(guard_ + request.buffers[index].length - given_),
      block_(allocateZeros(isOnHost_, givenStart_ + given_ + guard_)) {
    if (!block_) {
        throw std::bad_alloc();
    }
    copy(block_.get(), zone_.data(), guard_);
    copy(block_.get() + givenStart_ + given_, zone_.data(), guard_);
}

void GuardedBuffer::write(const std::vector<float>& values) {
    copy(block_.get() + givenStart_, values.data(), given_);
}

bool GuardedBuffer::isGuardDamaged() const {
    const auto isIntact = [this](std::size_t start) {
        return std::memcmp(copyOut(start, guard_).data(), zone_.data(), guard_ * sizeof(float)) ==
               0;
    };
    return guard_ > 0 && (!isIntact(0) || !isIntact(givenStart_ + given_));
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
