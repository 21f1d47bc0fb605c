// `make libraries`: the hand-written kernels beside Thrust, Boost.Compute and the host.
#include <cstdio>

#include "../polar.h"
#include "runtime/device.h"
#include "versions.h"

namespace {

void printRow(const char* name, double milliseconds, const std::string& device) {
    std::printf("%-15s%12.4f   %s\n", name, milliseconds, device.c_str());
}

class LibrariesProgram : public lab4::PolarProgram {
public:
    bool run() override {
        const double hostMs = start();
        const std::string cuda =
            course::deviceName() + (course::onSimulator() ? " (not a GPU time)" : "");
        std::printf("\n%-15s%12s   %s\n", "version", "ms", "device");
        printRow("host", hostMs, "one core of the CPU, in double precision");
        addRow("hand-written", lab4::onCuda(launchCartesianToPolar, launchPolarToCartesian), cuda);
        addRow("Thrust", lab4::onCuda(lab4::thrustToPolar, lab4::thrustToCartesian), cuda);
        addRow("Boost.Compute", lab4::convertWithBoostCompute, lab4::boostComputeDevice());
        return areAllRight_;
    }

private:
    void addRow(const char* name, const lab4::Version& version, const std::string& device) {
        if (const auto milliseconds = timeOf(version)) {
            printRow(name, *milliseconds, device);
        } else {
            std::printf("%-15s%12s   %s\n", name, "wrong", device.c_str());
            areAllRight_ = false;
        }
    }

    bool areAllRight_ = true;
};

}  // namespace

int main(int argc, char** argv) {
    const course::LabInfo info = {4, "polar coordinates, by hand and by library",
                                  "Usage: make libraries ARGS='[n [trials]]', as for ./lab4"};
    LibrariesProgram program;
    return course::runLab(info, program, argc, argv);
}
