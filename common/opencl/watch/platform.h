// Runs a lab program on OpenCL, under the watch.
#pragma once

#include <functional>

#include "opencl/devices.h"
#include "runtime/platform.h"

namespace opencl {

// The program must accept the options --list and --device NUMBER.
class WatchedPlatform : public course::Platform {
public:
    void chooseDevice(const course::Arguments& arguments, char** argv) override;
    [[nodiscard]] std::string describeDevice() const override { return device_.describe(); }
    bool reportFindings() override;
    [[nodiscard]] const char* adviceOnBadAccess() const override;

    void call(const std::function<void(cl_device_id)>& submission) const;

private:
    Device device_;
};

}  // namespace opencl
