// Prints "gpu" or "cpu", as LAB_DEVICE and this machine decide, and then the device's name.
#include <cstdio>

#include "opencl/devices.h"
#include "runtime/exit_status.h"

int main() try {
    const opencl::Device& device = opencl::defaultDevice();
    std::printf("%s %s", device.isGpu ? "gpu" : "cpu", device.describe().c_str());
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return course::kExitRefused;
}
