// What a launch would gain without each of its avoidable costs. The counters suggest the
// candidates, and the model runs again for each with that cost left out.
#pragma once

#include <vector>

#include "sim/timing/duration.h"

namespace sim::timing {

// `microseconds` is the launch's time without the overhead of launching. The largest comes first.
std::vector<Prediction::WhatIf> findWhatIfs(const Survey& survey, const Traffic& traffic,
                                            double microseconds);

}  // namespace sim::timing
