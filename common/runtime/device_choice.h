// The variable LAB_DEVICE.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

#include "runtime/arguments.h"

namespace course {

enum class DeviceChoice : std::uint8_t { kAuto, kGpu, kSimulator };

// Throws an InputError if it holds an unknown word.
inline DeviceChoice readDeviceChoice() {
    const char* value = std::getenv("LAB_DEVICE");
    const std::string word = value != nullptr && *value != '\0' ? value : "auto";
    if (word == "auto") {
        return DeviceChoice::kAuto;
    }
    if (word != "gpu" && word != "sim") {
        throw InputError("LAB_DEVICE is \"" + word + "\". Set it to auto, gpu or sim.");
    }
    return word == "gpu" ? DeviceChoice::kGpu : DeviceChoice::kSimulator;
}

}  // namespace course
