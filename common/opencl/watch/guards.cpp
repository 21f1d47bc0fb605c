#include "opencl/watch/guards.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "opencl/info.h"
#include "opencl/watch/state.h"
#include "runtime/poison.h"
#include "sim/report/text.h"

namespace opencl::watch {
namespace {

// It takes the overrun of several of the largest work-groups.
constexpr std::size_t kZoneBytes = std::size_t{64} << 10;
constexpr std::size_t kMaxGuardedBytes = std::size_t{1} << 30;

// The byte at this offset of memory that is filled with the pattern.
unsigned char patternByte(std::uint32_t pattern, std::size_t offset) {
    return static_cast<unsigned char>(pattern >> 8 * (offset % sizeof pattern));
}

std::vector<unsigned char> zoneAfter(std::size_t size, std::uint32_t pattern) {
    std::vector<unsigned char> zone(kZoneBytes);
    for (std::size_t i = 0; i < zone.size(); ++i) {
        zone[i] = patternByte(pattern, size + i);
    }
    return zone;
}

cl_command_queue makeQueueIn(cl_context context) {
    std::vector<cl_device_id> devices(
        infoOf<cl_uint>(clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES));
    CL_CHECK(clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(cl_device_id),
                              static_cast<void*>(devices.data()), nullptr));
    return REAL(clCreateCommandQueue)(context, devices.at(0), 0, nullptr);
}

}  // namespace

cl_mem Guards::makeBuffer(cl_context context, cl_mem_flags flags, std::size_t size,
                          const void* contents) {
    constexpr cl_mem_flags kOutOfReach =
        CL_MEM_USE_HOST_PTR | CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
    const bool isCopy = (flags & CL_MEM_COPY_HOST_PTR) != 0;
    if (!isOn || size == 0 || size > kMaxGuardedBytes || (flags & kOutOfReach) != 0 ||
        isCopy != (contents != nullptr)) {
        return nullptr;
    }
    // A NaN of each buffer's own, so that a sum of two zones differs from a third.
    const std::uint32_t pattern = 0xffdb7b00U + madeCount_++;
    std::vector<unsigned char> bytes(size + kZoneBytes, course::kPoisonByte);
    if (isCopy) {
        std::memcpy(bytes.data(), contents, size);
    }
    std::memcpy(&bytes[size], zoneAfter(size, pattern).data(), kZoneBytes);
    cl_mem buffer = REAL(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, bytes.size(),
                                         bytes.data(), nullptr);
    if (buffer != nullptr) {
        buffers_[buffer] = {context, size, pattern, sim::CallStack::here()};
    }
    return buffer;
}

std::optional<std::size_t> Guards::sizeOf(cl_mem buffer) const {
    const auto found = buffers_.find(buffer);
    return found == buffers_.end() ? std::nullopt : std::optional(found->second.size);
}

void Guards::check(const sim::CallStack& launch) const {
    for (const auto& [buffer, guarded] : buffers_) {
        std::vector<unsigned char> zone(kZoneBytes);
        cl_command_queue queue = makeQueueIn(guarded.context);
        const cl_int status = REAL(clEnqueueReadBuffer)(
            queue, buffer, CL_TRUE, guarded.size, zone.size(), zone.data(), 0, nullptr, nullptr);
        passOn(kQueue.release, queue);
        if (status == CL_SUCCESS && zone != zoneAfter(guarded.size, guarded.pattern)) {
            reportError(
                sim::Kind::kOutOfBounds,
                sim::concat("The kernel writes past the end of the buffer of ",
                            sim::counted(guarded.size, "byte"), " that is made at ",
                            guarded.madeAt.userLine().brief(), "."),
                "Guard the store with if (i < n), and check that the buffer's size is in bytes.",
                launch.userLine());
        }
    }
}

}  // namespace opencl::watch
