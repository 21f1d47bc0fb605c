// The file through which the grader asks the runner for one call of the submission. It never holds
// gold or the seed. In order, it has:
//
//   a Reply, which the runner fills in last;
//   a Request::Header, the sizes, and a Request::Buffer for each buffer;
//   for each buffer, a byte that the runner sets if the guard zones are damaged, and its contents,
//   which the runner replaces by what the call left there.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "opencl/participants.h"

namespace grader {

struct Request {
    struct Header {
        std::uint32_t sizeCount;
        std::uint32_t bufferCount;
        int function;
        bool isOnHost;
        bool isInPlace;  // The last buffer starts as a copy of the first, and stands for both.
        opencl::Participants participants;
        // Zones around the buffers would hide an overrun from a better check.
        bool hasDeviceGuards;
        // Only the call's time is wanted. No contents come back, and an input that the file does
        // not hold is filled with one value.
        bool isPredicted;
    };

    struct Buffer {
        std::array<char, 32> name;
        std::uint64_t bytes;
        std::uint64_t given;  // The file holds only these last bytes. The rest are zeros.
        std::uint32_t elementBytes;
        bool isInput;
        bool isOutput;
        bool isPinned;
    };

    Header header{};
    std::vector<int> sizes;
    std::vector<Buffer> buffers;

    [[nodiscard]] std::uint64_t totalBytes() const {
        std::uint64_t total = 0;
        for (const Buffer& buffer : buffers) {
            total += buffer.bytes;
        }
        return total;
    }
};

struct Reply {
    enum State : std::uint8_t {
        kNone,
        kReturned,
        kCudaError,
        kThrew,
        kAbsent,  // The submission leaves out the host-side function.
        kNoRoom,  // The device cannot be had, or cannot hold the buffers.
    };

    State state;
    int cudaError;
    int line;  // of the CUDA_CHECK that failed, or 0
    std::array<char, 256> text;
};

}  // namespace grader
