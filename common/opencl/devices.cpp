#include "opencl/devices.h"

#include <algorithm>

#include "opencl/info.h"
#include "runtime/device_choice.h"

namespace opencl {
namespace {

// A query that finds nothing fails, which here is no error.
template <typename Id, typename Query, typename... Subject>
std::vector<Id> idsOf(Query query, Subject... subject) {
    cl_uint count = 0;
    if (query(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<Id> ids(count);
    CL_CHECK(query(subject..., count, ids.data(), nullptr));
    return ids;
}

Device chooseByEnvironment() {
    using course::DeviceChoice;
    const DeviceChoice choice = course::readDeviceChoice();
    const std::vector<Device> devices = listDevices();
    if (devices.empty()) {
        throw course::InputError(
            "OpenCL finds no device. Build this program again with make, which fetches PoCL where "
            "there is none.");
    }
    const bool wantsGpu = choice != DeviceChoice::kSimulator;
    const auto found = std::find_if(devices.begin(), devices.end(),
                                    [&](const Device& device) { return device.isGpu == wantsGpu; });
    if (found != devices.end()) {
        return *found;
    }
    if (choice == DeviceChoice::kAuto) {
        return devices.front();
    }
    throw course::InputError(
        wantsGpu ? "LAB_DEVICE is gpu, but OpenCL finds no GPU. Run where there is one with an "
                   "OpenCL driver, or unset LAB_DEVICE."
                 : "LAB_DEVICE is sim, which for OpenCL means the CPU, but OpenCL finds only GPUs. "
                   "Get PoCL with make need-opencl-cpu, or unset LAB_DEVICE.");
}

}  // namespace

std::string Device::describe() const {
    return name + (isGpu ? " (a GPU, through " : " (not a GPU; through ") + platform + ")";
}

Device deviceOf(cl_device_id id) {
    const auto type = infoOf<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE);
    // Oclgrind, a simulator, claims to be every type at once.
    const bool isGpu = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
    return {
        id, textOf(clGetDeviceInfo, id, CL_DEVICE_NAME),
        textOf(clGetPlatformInfo, infoOf<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM),
               CL_PLATFORM_NAME),
        isGpu};
}

std::vector<Device> listDevices() {
    std::vector<Device> devices;
    for (cl_platform_id platform : idsOf<cl_platform_id>(clGetPlatformIDs)) {
        for (cl_device_id id : idsOf<cl_device_id>(clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
            devices.push_back(deviceOf(id));
        }
    }
    return devices;
}

const Device& defaultDevice() {
    static const Device kDevice = chooseByEnvironment();
    return kDevice;
}

}  // namespace opencl
