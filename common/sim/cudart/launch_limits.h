// The limits on a launch's grid, block, shared memory and registers.
#pragma once

#include "sim/cudart/kernel.h"
#include "sim/cudart/launching.h"

namespace sim {

// Whether it has no block, or no thread in a block.
bool isEmpty(const Configuration& configuration);

// Reports the first that is passed, and fails the call with the code that a GPU gives.
void checkLimits(const Kernel& kernel, const Configuration& configuration);

}  // namespace sim
