#include "grader/runner/guarded_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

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

}  // namespace

const Memory kHostMemory{
    [](std::size_t count) { return static_cast<float*>(std::calloc(count, sizeof(float))); },
    [](float* block) { std::free(block); },
    [](float* to, const float* from, std::size_t count) { std::copy_n(from, count, to); }};

GuardedBuffer::GuardedBuffer(const Request& request, std::size_t index, const Memory& memory)
    : memory_(memory),
      guard_(request.isOnHost || request.hasDeviceGuards ? kGuard : 0),
      zone_(guardZone(guard_, index)),
      given_(request.buffers[index].given),
      givenStart_(guard_ + request.buffers[index].length - given_),
      block_(memory.allocateZeros(givenStart_ + given_ + guard_), memory.free) {
    if (!block_) {
        throw std::bad_alloc();
    }
    memory_.copy(block_.get(), zone_.data(), guard_);
    memory_.copy(block_.get() + givenStart_ + given_, zone_.data(), guard_);
}

void GuardedBuffer::write(const std::vector<float>& values) {
    memory_.copy(block_.get() + givenStart_, values.data(), given_);
}

bool GuardedBuffer::isGuardDamaged() const {
    const auto isIntact = [this](std::size_t start) {
        return std::memcmp(copyOut(start, guard_).data(), zone_.data(), guard_ * sizeof(float)) ==
               0;
    };
    return guard_ > 0 && (!isIntact(0) || !isIntact(givenStart_ + given_));
}

std::vector<float> GuardedBuffer::copyOut(std::size_t start, std::size_t count) const {
    std::vector<float> values(count);
    memory_.copy(values.data(), block_.get() + start, count);
    return values;
}

}  // namespace grader
