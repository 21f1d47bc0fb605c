// The observer that writes a launch's trace.
#pragma once

#include <memory>

#include "sim/exec/observer.h"
#include "sim/timing/code/code.h"
#include "sim/timing/record/trace.h"

namespace sim::timing {

// It passes every event on to `inner`. A block that does not run to its end is left out.
std::unique_ptr<Observer> makeRecorder(Block& block, std::unique_ptr<Observer> inner,
                                       const Code& code, const Gpu& gpu, LaunchTrace& trace);

}  // namespace sim::timing
