// Chooses between the GPU and the simulator, as LAB_DEVICE=auto|gpu|sim says.
#pragma once

#include <string>

namespace course {

// Call this before any CUDA call, and before printing or reading anything: to switch to the
// simulator it starts the program again. On a GPU it returns with the context created and the
// kernels loaded. If the choice cannot be met, it says why and exits with kExitRefused.
void selectDevice(char** argv);

bool onSimulator();

// For example "NVIDIA H100 PCIe" or "PTX simulator".
std::string deviceName();

struct SimulatorFindings {
    int errors = 0;
    int unsupported = 0;
};

// Runs the simulator's end-of-program checks, so call it once, after all device memory is freed.
// On a GPU both counts are zero.
SimulatorFindings finishSimulation();

}  // namespace course
