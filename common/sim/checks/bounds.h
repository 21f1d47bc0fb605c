// Explains accesses that miss their memory, or that write what they must not.
#pragma once

#include "sim/exec/observer.h"

namespace sim {

void reportStrayAccess(const Step& step, const StrayAccess& stray);
void reportWrittenInput(const Step& step, const Access& access);

}  // namespace sim
