// Joins the timing model to the runtime. All of this does nothing unless a GPU is named.
#pragma once

#include <memory>

#include "sim/cudart/kernel.h"
#include "sim/timing/library/predictor.h"

namespace sim {

// These three are null if no GPU is named. The first call loads the model, and if that or the GPU's
// file cannot be used, ends the program with status 2.
timing::Predictor* predictor();
const timing::Gpu* predictedGpu();
std::unique_ptr<timing::RecordedLaunch> beginPrediction(const Kernel& kernel, const Launch& launch);

// What a program is told of the number of SMs. Once it has asked, its blocks get as many.
unsigned announceMultiprocessors();
unsigned multiprocessorsInUse();

void reportProgramPrediction(Runtime& runtime);

}  // namespace sim
