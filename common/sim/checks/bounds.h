// Explains accesses that miss their memory.
#pragma once

#include "sim/exec/observer.h"

namespace sim {

void reportStrayAccess(const Step& step, const StrayAccess& stray);

}  // namespace sim
