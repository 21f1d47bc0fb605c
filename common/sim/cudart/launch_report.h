// What becomes of a launch's results.
#pragma once

#include "sim/cudart/kernel.h"

namespace sim {

// Reports the findings and counters now. The kernel's output and its fault are kept until the host
// waits, as on a GPU.
void reportLaunch(Runtime& runtime, const Kernel& kernel, const Launch& launch, const CallStack& at,
                  Results& results, LaunchLog& log, std::optional<Prediction> prediction);

}  // namespace sim
