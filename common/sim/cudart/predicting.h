// Joins the timing model to the runtime. All of this does nothing unless a GPU is named.
#pragma once

#include <memory>
#include <optional>

#include "sim/cudart/kernel.h"
#include "sim/timing/code/code.h"
#include "sim/timing/record/trace.h"
#include "sim/timing/schedule.h"

namespace sim {

class SampledLaunch;

// Null if there is none. A file that cannot be used ends the program, with status 2.
const timing::Gpu* predictedGpu();

// What a program is told of the number of SMs. Once it has asked, its blocks get as many.
unsigned announceMultiprocessors();
unsigned multiprocessorsInUse();

// While it lives, the launch's blocks are recorded for the model.
class PredictedLaunch {
public:
    PredictedLaunch(Runtime& runtime, const Kernel& kernel, const Launch& launch);

    // Whether a sampled run has seen this very launch often enough to skip it.
    [[nodiscard]] bool isKnown() const;
    std::unique_ptr<Observer> record(Block& block, std::unique_ptr<Observer> inner);
    // Empty if no GPU is named. Also puts the time on the program's timeline.
    std::optional<Prediction> conclude(const Operation& operation, const Results& results,
                                       const SampledLaunch& sampled);

private:
    [[nodiscard]] Prediction predict(const Results& results, const SampledLaunch& sampled) const;

    Runtime& runtime_;
    const Launch& launch_;
    struct KnownKernel;
    friend struct Predictor;
    KnownKernel* kernel_ = nullptr;
    std::string key_;  // the launch's shape and arguments
    std::optional<timing::LaunchTrace> trace_;
};

// The timeline. What the next operation is, if it is a copy or a memset, is said before it is
// issued.
void describeNextTransfer(const Rectangle& to, const Rectangle& from);
void noteIssued(const Operation& operation);
void noteHostWait(const Clock& clock);
void noteLibraryWork(const char* routine);
void reportProgramPrediction(Runtime& runtime);

}  // namespace sim
