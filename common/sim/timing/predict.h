// The timing model: how long a launch would take on a GPU, and why. README.md describes it.
#pragma once

#include "sim/report/prediction.h"
#include "sim/timing/subject.h"
#include "sim/timing/traffic.h"

namespace sim::timing {

// The trace must hold at least one block. `l2` is left as the launch would leave it.
Prediction predict(const Subject& subject, L2& l2);

}  // namespace sim::timing
