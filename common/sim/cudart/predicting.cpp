#include "sim/cudart/predicting.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "sim/cudart/capability.h"
#include "sim/cudart/sampling.h"
#include "sim/exec/device.h"
#include "sim/report/channel.h"
#include "sim/report/environment.h"
#include "sim/report/text.h"

namespace sim {
namespace {

constexpr const char* kModelLibrary = "timing-model.so";

struct Predicting {
    timing::Predictor* predictor = nullptr;
    std::map<const Module*, ptx::Assembly> assemblies{};  // for the predicted GPU
    bool hasAnnouncedMultiprocessors = false;
    bool isReported = false;
};

// The model and the GPUs' files lie beside the simulator, or above the debugger's copy of it.
timing::Predictor* loadPredictor(const std::string& choice) try {
    Dl_info self{};
    dladdr(static_cast<const void*>(&kModelLibrary), &self);
    std::filesystem::path folder = std::filesystem::path(self.dli_fname).parent_path();
    folder = folder.filename() == "debug" ? folder.parent_path() : folder;
    void* library = dlopen((folder / kModelLibrary).c_str(), RTLD_NOW);
    if (library == nullptr) {
        throw std::runtime_error(concat("The timing model did not load: ", dlerror(),
                                        ". Build it with make simulator."));
    }
    const auto make =
        reinterpret_cast<decltype(&labSimMakePredictor)>(dlsym(library, "labSimMakePredictor"));
    return make(choice.c_str(), (folder / "gpus").c_str());
} catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    _exit(2);
}

// It is never destroyed, since the report is made while the program exits.
Predicting& predicting() {
    static Predicting* const kState = [] {
        const std::string choice = environment(channel::kGpuVariable);
        return new Predicting{choice.empty() ? nullptr : loadPredictor(choice)};
    }();
    return *kState;
}

// PTX for a newer GPU is relabelled, so that ptxas says whether this one has all that it uses.
ptx::Assembly assembleFor(const timing::Gpu& gpu, const Module& module) {
    const auto wanted = static_cast<unsigned>(gpu.capability);
    std::vector<ptx::Embedded> files = ptx::embeddedPtx(module.fatBinary, capability().number);
    for (ptx::Embedded& file : files) {
        const std::string target = ".target " + file.target();
        if (const std::size_t at = file.text.find(target);
            file.capability > wanted && at != std::string::npos) {
            file.text.replace(at, target.size(), concat(".target sm_", wanted));
            file.capability = wanted;
        }
    }
    return assembleFiles(files, wanted);
}

}  // namespace

timing::Predictor* predictor() {
    return predicting().predictor;
}

const timing::Gpu* predictedGpu() {
    return predictor() == nullptr ? nullptr : &predictor()->gpu();
}

unsigned announceMultiprocessors() {
    predicting().hasAnnouncedMultiprocessors = true;
    return multiprocessorsInUse();
}

unsigned multiprocessorsInUse() {
    return predictor() != nullptr && predicting().hasAnnouncedMultiprocessors
               ? static_cast<unsigned>(predictedGpu()->sms)
               : device::kMultiprocessors;
}

std::unique_ptr<timing::RecordedLaunch> beginPrediction(const Kernel& kernel,
                                                        const Launch& launch) {
    if (predictor() == nullptr) {
        return nullptr;
    }
    const auto [assembly, isNew] = predicting().assemblies.try_emplace(kernel.symbol.module);
    if (isNew) {
        assembly->second = assembleFor(*predictedGpu(), *kernel.symbol.module);
    }
    return predictor()->begin(launch, signatureOf(launch), assembly->second, kernel.symbol.name);
}

void reportProgramPrediction(Runtime& runtime) {
    if (predictor() != nullptr && !std::exchange(predicting().isReported, true)) {
        const timing::Predictor::Report report = predictor()->report();
        runtime.reporter.reportPrediction(report.json, report.text);
    }
}

}  // namespace sim

extern "C" {

// docs/maintainer/prediction.md describes these two.
void labSimStartTimeline() {
    sim::query(__func__, [](sim::Runtime&) {
        if (sim::predictor() != nullptr) {
            sim::predictor()->startTimeline();
        }
    });
}

double labSimStopTimeline() {
    double microseconds = -1;
    sim::query(__func__, [&microseconds](sim::Runtime&) {
        if (sim::predictor() != nullptr) {
            microseconds = sim::predictor()->stopTimeline();
        }
    });
    return microseconds;
}

}  // extern "C"
