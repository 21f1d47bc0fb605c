// A buffer for the submission, on the device or the host, between two zones that it must not write.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "grader/runner/call_file.h"

namespace grader {

struct Memory {
    float* (*allocateZeros)(std::size_t count);  // null when there is no room
    void (*free)(float* block);
    void (*copy)(float* to, const float* from, std::size_t count);
};

extern const Memory kHostMemory;

class GuardedBuffer {
public:
    // Throws std::bad_alloc.
    GuardedBuffer(const Request& request, std::size_t index, const Memory& memory);

    [[nodiscard]] float* data() const { return block_.get() + guard_; }

    // These two concern the floats that the request gives.
    void write(const std::vector<float>& values);
    [[nodiscard]] std::vector<float> read() const { return copyOut(givenStart_, given_); }

    [[nodiscard]] bool isGuardDamaged() const;

private:
    [[nodiscard]] std::vector<float> copyOut(std::size_t start, std::size_t count) const;

    Memory memory_;
    std::size_t guard_;
    std::vector<float> zone_;
    std::size_t given_;
    std::size_t givenStart_;
    std::unique_ptr<float, void (*)(float*)> block_;
};

}  // namespace grader
