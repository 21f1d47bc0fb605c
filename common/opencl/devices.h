// The OpenCL devices of this machine, and the choice among them.
#pragma once

#include <string>
#include <vector>

#include "opencl/check.h"

namespace opencl {

struct Device {
    cl_device_id id = nullptr;
    std::string name;
    std::string platform;
    bool isGpu = false;

    // "NVIDIA H100 (a GPU, through NVIDIA CUDA)"
    [[nodiscard]] std::string describe() const;
};

Device deviceOf(cl_device_id id);

// Of every platform.
std::vector<Device> listDevices();

// The first GPU, or else the first device. LAB_DEVICE=gpu insists on a GPU, and LAB_DEVICE=sim on a
// device that is none. Throws an InputError if there is no such device.
const Device& defaultDevice();

}  // namespace opencl
