// What the grader can ask of the simulator through the environment: to run a program with one thing
// changed, which proves a cause if the answer then comes out right, and to give up on slow work.
// report/channel.h names the settings.
#pragma once

#include <cstdint>

#include "sim/cudart/launching.h"

namespace sim {

// The launch as the experiment has it. Without one, it is unchanged.
Configuration underExperiment(Configuration configuration);

bool isSkippedByExperiment(const Configuration& configuration);

// Tells the launch whether its warps run in step, and has it count against the program's allowance.
void applyExperiment(Launch& launch, std::uint64_t allowance);

}  // namespace sim
