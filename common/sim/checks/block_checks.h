// All the checks of a block, as one observer.
#pragma once

#include <memory>

#include "sim/checks/launch_state.h"
#include "sim/exec/observer.h"

namespace sim {

std::unique_ptr<Observer> makeBlockChecks(Block& block, LaunchState& launch);

}  // namespace sim
