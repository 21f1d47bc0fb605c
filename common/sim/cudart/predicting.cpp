#include "sim/cudart/predicting.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "sim/cudart/capability.h"
#include "sim/cudart/predictor.h"
#include "sim/cudart/sampling.h"
#include "sim/exec/device.h"
#include "sim/report/channel.h"
#include "sim/report/environment.h"
#include "sim/report/text.h"
#include "sim/timing/predict.h"
#include "sim/timing/record/recorder.h"

namespace sim {
namespace {

// The first launch finds L2 cold, and the second finds what the first left.
constexpr unsigned kLaunchesToKnowOne = 2;
constexpr std::uint64_t kLaunchesToBeFamiliar = 8;

// The files lie beside the simulator, or above the debugger's copy of it.
std::filesystem::path gpuFolder() {
    Dl_info library{};
    dladdr(&kLaunchesToKnowOne, &library);
    const std::filesystem::path folder = std::filesystem::path(library.dli_fname).parent_path();
    return (folder.filename() == "debug" ? folder.parent_path() : folder) / "gpus";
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

std::string whyNotTimed(const Results& results, const SampledLaunch& sampled, bool hasBlocks) {
    const Fault fault = sampled.fault();
    if (results.hasCutBlock || (fault == Fault::kTimeout && results.fault == Fault::kNone)) {
        return "One of its blocks runs too long for a sample, or waits for blocks that are not in "
               "it. Try a smaller input.";
    }
    if (fault == Fault::kUnsupported || results.fault == Fault::kUnsupported) {
        return "It uses something that the simulator lacks.";
    }
    if (results.fault != Fault::kNone) {
        return "It stops with an error.";
    }
    return hasBlocks ? ""
                     : "Its addresses depend on values that sampling has skipped. Try a smaller "
                       "input, or a whole run.";
}

}  // namespace

Predictor* Predictor::get() {
    static Predictor* const kPredictor = []() -> Predictor* {
        const std::string choice = environment(channel::kGpuVariable);
        try {
            return choice.empty() ? nullptr : new Predictor(timing::loadGpu(choice, gpuFolder()));
        } catch (const std::runtime_error& error) {
            std::fprintf(stderr, "%s\n", error.what());
            _exit(2);
        }
    }();
    return kPredictor;
}

const timing::Gpu* predictedGpu() {
    return Predictor::get() == nullptr ? nullptr : &Predictor::get()->gpu;
}

unsigned announceMultiprocessors() {
    if (Predictor* predictor = Predictor::get()) {
        predictor->hasAnnouncedMultiprocessors = true;
    }
    return multiprocessorsInUse();
}

unsigned multiprocessorsInUse() {
    const Predictor* predictor = Predictor::get();
    return predictor != nullptr && predictor->hasAnnouncedMultiprocessors
               ? static_cast<unsigned>(predictor->gpu.sms)
               : device::kMultiprocessors;
}

PredictedLaunch::PredictedLaunch(Runtime& runtime, const Kernel& kernel, const Launch& launch)
    : runtime_(runtime), launch_(launch) {
    Predictor* predictor = Predictor::get();
    if (predictor == nullptr) {
        return;
    }
    const auto [known, isNew] = predictor->kernels.try_emplace(&kernel.program);
    kernel_ = &known->second;
    if (isNew) {
        const Module* module = kernel.symbol.module;
        if (predictor->assemblies.count(module) == 0) {
            predictor->assemblies[module] = assembleFor(predictor->gpu, *module);
        }
        const ptx::Assembly& assembly = predictor->assemblies[module];
        kernel_->whyNoResources = assembly.failure;
        if (const auto found = assembly.kernels.find(kernel.symbol.name);
            found != assembly.kernels.end()) {
            kernel_->resources = found->second;
            kernel_->code = timing::lower(kernel.program, found->second, predictor->gpu);
        }
    }
    key_ = signatureOf(launch);
    trace_.emplace(launch.grid);
}

bool PredictedLaunch::isKnown() const {
    if (kernel_ == nullptr) {
        return false;
    }
    const auto found = kernel_->earlier.find(key_);
    return found != kernel_->earlier.end() && found->second.second >= kLaunchesToKnowOne;
}

std::unique_ptr<Observer> PredictedLaunch::record(Block& block, std::unique_ptr<Observer> inner) {
    if (kernel_ == nullptr || !kernel_->resources) {
        return inner;
    }
    return timing::makeRecorder(block, std::move(inner), kernel_->code, *predictedGpu(), *trace_);
}

Prediction PredictedLaunch::predict(const Results& results, const SampledLaunch& sampled) const {
    Predictor& predictor = *Predictor::get();
    Prediction prediction;
    prediction.gpu = predictor.gpu.id;
    prediction.unavailable =
        kernel_->resources
            ? whyNotTimed(results, sampled, trace_->blocksRun() > 0)
            : concat("Its registers on this GPU are unknown, since ", kernel_->whyNoResources, ".");
    if (!prediction.unavailable.empty()) {
        return prediction;
    }
    std::vector<timing::Buffer> buffers;
    runtime_.memory.forEachLive([&buffers](const Allocation& allocation) {
        const std::uint64_t first = allocation.address / timing::kLineBytes;
        const std::uint64_t last = (allocation.address + allocation.size - 1) / timing::kLineBytes;
        buffers.push_back({first, last - first + 1, allocation.isHostMemory()});
    });
    return timing::predict(
        {predictor.gpu, *launch_.program, kernel_->code, *kernel_->resources, launch_.grid,
         static_cast<std::uint32_t>(launch_.block.count()), launch_.dynamicSharedBytes,
         std::move(buffers), *trace_, results.counters, sampled.readsGuesses(),
         kernel_->launches >= kLaunchesToBeFamiliar},
        predictor.l2);
}

std::optional<Prediction> PredictedLaunch::conclude(const Operation& operation,
                                                    const Results& results,
                                                    const SampledLaunch& sampled) {
    constexpr std::size_t kMostRemembered = 1024;
    if (kernel_ == nullptr) {
        return std::nullopt;
    }
    Predictor& predictor = *Predictor::get();
    Prediction prediction =
        sampled.isSkipped() ? kernel_->earlier.at(key_).first : predict(results, sampled);
    prediction.isSampled = results.sampledBlocks.has_value();
    ++kernel_->launches;
    if (kernel_->earlier.size() < kMostRemembered || kernel_->earlier.count(key_) != 0) {
        auto& [latest, count] = kernel_->earlier[key_];
        latest = prediction;
        ++count;
    }

    timing::Task* task = predictor.schedule.find(operation.stream, operation.ticket);
    if (task == nullptr) {
        return prediction;
    }
    predictor.isSampled = predictor.isSampled || prediction.isSampled;
    if (prediction.unavailable.empty()) {
        // A launch from a kernel adds to its parent's time.
        task->microseconds += prediction.warmMicroseconds - predictor.gpu.eventMicroseconds;
        task->share = std::clamp(*std::max_element(prediction.busy.begin(), prediction.busy.end()),
                                 std::min(prediction.waves, 1.0), 1.0);
    } else if (predictor.whyNoTotal.empty()) {
        predictor.whyNoTotal =
            concat(operation.name, " cannot be predicted. ", prediction.unavailable);
    }
    return prediction;
}

}  // namespace sim
