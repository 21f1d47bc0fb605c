// What a lab program runs on: CUDA, or another way to reach a device.
#pragma once

#include <string>

#include "runtime/arguments.h"

namespace course {

class Platform {
public:
    virtual ~Platform() = default;

    // May start the program again, or end it. Throws an InputError if no device will do.
    virtual void chooseDevice(const Arguments& arguments, char** argv) = 0;

    [[nodiscard]] virtual std::string describeDevice() const = 0;

    // Sums up what the platform's own checks found, and returns whether the run can pass.
    virtual bool reportFindings() = 0;

    // Where a crash in host code usually comes from.
    [[nodiscard]] virtual const char* adviceOnBadAccess() const = 0;
};

// An NVIDIA GPU, or the simulator.
Platform& cudaPlatform();

}  // namespace course
