#include "sim/cudart/runtime.h"

#include <cstdio>

#include "sim/cudart/api.h"
#include "sim/cudart/capability.h"
#include "sim/cudart/devices.h"
#include "sim/cudart/graphs/capture.h"
#include "sim/cudart/predicting.h"
#include "sim/exec/device.h"
#include "sim/ptx/device_link.h"
#include "sim/ptx/fat_binary.h"
#include "sim/report/text.h"

namespace sim {

ThreadSettings& thisThread() {
    static thread_local ThreadSettings settings;
    return settings;
}

Runtime::Runtime() : devices(makeDevices(checks.timeline)) {
    if (trace.isOn()) {
        reporter.onFinding = [this](const Finding& finding) { trace.add(finding); };
    }
}

Runtime& Runtime::get() {
    static Runtime& runtime = *new Runtime;
    return runtime;
}

Image& Runtime::imageOf(Module& module) {
    if (const auto found = module.images.find(thisThread().device); found != module.images.end()) {
        return found->second;
    }
    try {
        std::vector<ptx::Module> files;
        for (const ptx::Embedded& file : ptx::embeddedPtx(module.fatBinary, capability().number)) {
            files.push_back(ptx::parse(file.text));
            module.ptxCapability = file.capability;
        }
        if (files.empty()) {
            complain(Kind::kUnsupported, Severity::kWarning,
                     "needs a file that was compiled to machine code alone, and the simulator runs "
                     "PTX.",
                     "Build it again from clean under simrun --build, as in simrun --build make.");
            fail(cudaErrorNoKernelImageForDevice);
        }
        const Image* sibling = module.images.empty() ? nullptr : &module.images.begin()->second;
        Image& image =
            module.images
                .try_emplace(thisThread().device, ptx::linkFiles(std::move(files)), memory, sibling)
                .first->second;
        for (const auto& [name, pointer] : module.managedPointers) {
            if (const Allocation* variable = image.variable(name)) {
                *pointer = pointerTo(variable->address);
            }
        }
        return image;
    } catch (const ptx::ParseError& error) {
        refuseUnsupported(
            concat("needs device code that the simulator cannot load: ", error.what(), "."));
    }
}

cudaStream_t Runtime::createStream(unsigned flags) {
    const StreamId id = checks.timeline.createStream((flags & cudaStreamNonBlocking) == 0,
                                                     presentDevice().defaultStream.id);
    auto* const handle = newHandle<cudaStream_t>();
    streams[handle] = {id, flags, 0, thisThread().device};
    return handle;
}

Stream& Runtime::settingsOf(cudaStream_t stream) {
    ThreadSettings& thread = thisThread();
    if (stream == cudaStreamPerThread || (stream == nullptr && thread.hasOwnDefaultStream)) {
        cudaStream_t& own = thread.ownStreams[thread.device];
        if (streams.count(own) == 0) {
            own = createStream(cudaStreamDefault);
        }
        stream = own;
    }
    if (stream == nullptr || stream == cudaStreamLegacy) {
        return presentDevice().defaultStream;
    }
    const auto found = streams.find(stream);
    if (found == streams.end()) {
        refuse(cudaErrorInvalidResourceHandle,
               "gets a stream that was never created, or is destroyed.",
               "Create it with cudaStreamCreate, and destroy it after its last use.");
    }
    return found->second;
}

StreamId Runtime::streamOf(cudaStream_t stream) {
    const Stream& settings = settingsOf(stream);
    refuseIfCaptured(*this, settings);
    return settings.id;
}

Event& Runtime::eventOf(cudaEvent_t event) {
    const auto found = events.find(event);
    if (found == events.end()) {
        refuse(cudaErrorInvalidResourceHandle,
               "gets an event that was never created, or is destroyed.",
               "Create it with cudaEventCreate, and destroy it after its last use.");
    }
    return found->second;
}

void Runtime::wait(Clock clock) {  // NOLINT(performance-unnecessary-value-param)
    queue.finish(clock);
    checks.timeline.hostWaits(clock);
    if (predictor() != nullptr) {
        predictor()->noteHostWait(clock);
    }
    hostGuard.open();
    flushPrinted();
    fault = unseenFault;
    if (fault != cudaSuccess) {
        fail(fault);
    }
}

void Runtime::free(Allocation& allocation) {
    hostGuard.open();
    checks.onFree(allocation);
    allocation.freedAt = callSite();
    memory.free(allocation);
}

void Runtime::flushPrinted() {
    if (printed.empty() && printedErrors.empty()) {
        return;
    }
    std::fwrite(printed.data(), 1, printed.size(), stdout);
    std::fflush(stdout);
    std::fputs(printedErrors.c_str(), stderr);
    printed.clear();
    printedErrors.clear();
}

}  // namespace sim
