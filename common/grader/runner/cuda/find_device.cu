// Prints "gpu" or "sim", as LAB_DEVICE and this machine decide, and then the device's name.
#include <cstdio>

#include "runtime/device.h"

// A GPU counts only if it can load what this build makes.
__global__ void sample() {}

int main(int /*argc*/, char** argv) {
    course::selectDevice(argv);
    std::printf("%s %s", course::onSimulator() ? "sim" : "gpu", course::deviceName().c_str());
}
