#include "opencl/watch/platform.h"

#include <cstdio>
#include <cstdlib>

#include "opencl/watch/watch.h"
#include "runtime/exit_status.h"

namespace opencl {
namespace {

std::string numbered(const std::vector<Device>& devices) {
    std::string text = devices.empty() ? "OpenCL finds no device." : "OpenCL's devices:";
    for (std::size_t i = 0; i < devices.size(); ++i) {
        text += "\n  " + std::to_string(i) + "  " + devices[i].describe();
    }
    return text;
}

Device deviceNumbered(const std::string& number) {
    const std::vector<Device> devices = listDevices();
    for (std::size_t i = 0; i < devices.size(); ++i) {
        if (number == std::to_string(i)) {
            return devices[i];
        }
    }
    throw course::InputError("There is no device number \"" + number + "\". " + numbered(devices));
}

}  // namespace

void WatchedPlatform::chooseDevice(const course::Arguments& arguments, char** /*argv*/) {
    if (arguments.has("list")) {
        std::puts(numbered(listDevices()).c_str());
        std::exit(course::kExitPassed);
    }
    device_ =
        arguments.has("device") ? deviceNumbered(arguments.options.at("device")) : defaultDevice();
}

bool WatchedPlatform::reportFindings() {
    const int errors = watch::errorCount();
    if (errors > 0) {
        std::printf("The use of OpenCL has %d %s, shown above. That fails the run.\n", errors,
                    errors == 1 ? "error" : "errors");
    }
    return errors == 0;
}

const char* WatchedPlatform::adviceOnBadAccess() const {
    return "A kernel on the CPU may have strayed from its buffer, or a kernel's argument may be a "
           "host pointer in place of a cl_mem";
}

void WatchedPlatform::call(const std::function<void(cl_device_id)>& submission) const {
    watch::beginCall(device_);
    submission(device_.id);
    watch::endCall();
}

}  // namespace opencl
