#include <cstdio>

#include "runtime/device.h"
#include "runtime/platform.h"

namespace course {
namespace {

class CudaPlatform : public Platform {
public:
    void chooseDevice(const Arguments& /*arguments*/, char** argv) override { selectDevice(argv); }

    [[nodiscard]] std::string describeDevice() const override {
        return deviceName() +
               (onSimulator() ? " (on the CPU, so its times are not GPU times)" : "");
    }

    bool reportFindings() override {
        const SimulatorFindings findings = finishSimulation();
        if (findings.errors > 0) {
            std::printf(
                "The simulator found %d %s, shown above. That fails the run, whatever the "
                "values.\n",
                findings.errors, findings.errors == 1 ? "error" : "errors");
        }
        if (findings.unsupported > 0) {
            std::puts(
                "The simulator cannot run part of this code, shown above. That is the "
                "simulator's limit, not your mistake: try it on a GPU, with LAB_DEVICE=gpu.");
        }
        return findings.errors == 0 && findings.unsupported == 0;
    }

    [[nodiscard]] const char* adviceOnBadAccess() const override {
        return "Host code cannot read or write through a device pointer: copy with cudaMemcpy";
    }
};

}  // namespace

Platform& cudaPlatform() {
    static CudaPlatform platform;
    return platform;
}

}  // namespace course
