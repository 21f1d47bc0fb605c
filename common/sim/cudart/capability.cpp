#include "sim/cudart/capability.h"

#include "sim/cudart/api.h"
#include "sim/cudart/predicting.h"
#include "sim/exec/device.h"
#include "sim/ptx/fat_binary.h"
#include "sim/report/environment.h"
#include "sim/report/text.h"

namespace sim {
namespace {

constexpr Capability kAmpere{device::kCapability, device::kSharedBytesOptIn,
                             device::kMultiprocessorSharedBytes};
constexpr Capability kHopper{90, device::kSharedBytesOfAnyGpu,
                             device::kSharedBytesOfAnyGpu + device::kReservedSharedBytes};

// Code that has a choice runs as 8.0, unless times are to be predicted for a newer GPU.
bool needsHopper(const Module& module) {
    const bool prefersHopper = predictedGpu() && predictedGpu()->capability >= kHopper.number;
    try {
        for (const ptx::Embedded& file :
             ptx::embeddedPtx(module.fatBinary, (prefersHopper ? kHopper : kAmpere).number)) {
            if (file.capability >= kHopper.number) {
                return true;
            }
        }
        return false;
    } catch (const ptx::ParseError&) {
        return false;  // It is reported if a kernel of that file is used.
    }
}

const Capability& chooseCapability() {
    if (const std::string asked = environment("LAB_SIM_CAPABILITY"); !asked.empty()) {
        if (asked == "80" || asked == "8.0" || asked == "90" || asked == "9.0") {
            return asked[0] == '8' ? kAmpere : kHopper;
        }
        refuseUnsupported(concat("finds LAB_SIM_CAPABILITY set to ", asked,
                                 ", and the simulator can be only 8.0 or 9.0."));
    }
    for (const Module& module : Runtime::get().modules) {
        if (needsHopper(module)) {
            return kHopper;
        }
    }
    return kAmpere;
}

}  // namespace

const Capability& capability() {
    static const Capability& chosen = chooseCapability();
    return chosen;
}

}  // namespace sim
