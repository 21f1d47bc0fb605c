#include "runtime/device.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>

#include "runtime/check.h"
#include "runtime/device_choice.h"
#include "runtime/exit_status.h"
#include "runtime/kernel_loading.h"
#include "runtime/submission.h"
#include "runtime/timing_model.h"

namespace course {
namespace {

constexpr const char* kLibraryPath = "LD_LIBRARY_PATH";

using FinishFunction = void (*)(int* errors, int* unsupported);

// Only the simulator's libcudart has this function.
FinishFunction findSimulatorFinish() {
    return reinterpret_cast<FinishFunction>(dlsym(RTLD_DEFAULT, "labSimFinish"));
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

[[noreturn]] void refuse(const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::exit(kExitRefused);
}

// Starts the GPU. Returns why it cannot run this program, or nothing if it can.
std::optional<std::string> startGpu() {
    int driverVersion = 0;
    if (cudaDriverGetVersion(&driverVersion) == cudaSuccess && driverVersion == 0) {
        return "no NVIDIA driver is installed";
    }
    // Freeing nothing is the customary way to create the context.
    if (const cudaError_t status = cudaFree(nullptr); status != cudaSuccess) {
        return cudaGetErrorString(status);
    }
    if (const cudaError_t status = loadKernels(); status != cudaSuccess) {
        return "this build has no code that the " + deviceName() +
               " and its driver can run: " + cudaGetErrorString(status) +
               "; build it again on this machine, or see make doctor";
    }
    return std::nullopt;
}

// If the library path starts with the simulator's folder, returns the rest of it.
std::optional<std::string> libraryPathAfterSimulator() {
    const std::string path = environment(kLibraryPath);
    const std::string first = std::string(simulatorDirectory()) + ":";
    if ((path + ":").rfind(first, 0) != 0) {
        return std::nullopt;
    }
    return path.size() > first.size() ? path.substr(first.size()) : "";
}

// The loader picks libcudart before main runs, so changing it takes a fresh start.
[[noreturn]] void restartOnSimulator(char** argv) {
    const std::string directory(simulatorDirectory());
    const std::string library =
        directory + "/libcudart.so." + std::to_string(CUDART_VERSION / 1000);
    if (access(library.c_str(), R_OK) != 0) {
        refuse("The simulator is missing: there is no " + library +
               ". Build this program again with make, which builds the simulator too.");
    }
    if (libraryPathAfterSimulator()) {
        refuse("The simulator did not load from " + library + ", though its folder is first in " +
               kLibraryPath + ". Check that the path holds no ':' or ';', then build again.");
    }

    if (!environment("LAB_SIM_GPU").empty()) {
        buildTimingModel(directory);
    }

    const std::string others = environment(kLibraryPath);
    setenv(kLibraryPath, (others.empty() ? directory : directory + ":" + others).c_str(), 1);
    std::error_code ignored;  // Leaves an empty path, for execv to fail on.
    execv(std::filesystem::read_symlink("/proc/self/exe", ignored).c_str(), argv);
    refuse(std::string("Could not restart ") + argv[0] + " on the simulator: " +
           std::strerror(errno) + ". Put " + directory + " first in " + kLibraryPath + ".");
}

// Programs that this one starts should make their own choice.
void takeSimulatorOffLibraryPath() {
    if (const auto others = libraryPathAfterSimulator()) {
        setenv(kLibraryPath, others->c_str(), 1);
    }
}

}  // namespace

void selectDevice(char** argv) try {
    const DeviceChoice choice = readDeviceChoice();
    if (onSimulator()) {
        if (choice == DeviceChoice::kGpu) {
            refuse(
                "LAB_DEVICE is gpu, but the simulator was loaded in place of CUDA. Take its "
                "folder out of LD_LIBRARY_PATH.");
        }
        takeSimulatorOffLibraryPath();
        return;
    }

    if (choice != DeviceChoice::kSimulator) {
        const std::optional<std::string> problem = startGpu();
        if (!problem) {
            return;
        }
        if (choice == DeviceChoice::kGpu) {
            refuse("LAB_DEVICE is gpu, but there is no usable GPU (" + *problem +
                   "). Run where there is one, or set LAB_DEVICE=sim.");
        }
        std::fprintf(stderr, "Using the simulator: there is no usable GPU (%s).\n",
                     problem->c_str());
    }
    restartOnSimulator(argv);
} catch (const InputError& error) {
    refuse(error.what());
}

bool onSimulator() {
    return findSimulatorFinish() != nullptr;
}

std::string deviceName() {
    int device = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    cudaDeviceProp properties{};
    CUDA_CHECK(cudaGetDeviceProperties(&properties, device));
    return properties.name;
}

SimulatorFindings finishSimulation() {
    SimulatorFindings findings;
    if (const FinishFunction finish = findSimulatorFinish()) {
        finish(&findings.errors, &findings.unsupported);
    }
    return findings;
}

}  // namespace course
