// What a kernel's counters suggest that it costs, for ranking advice when no GPU is named.
//
// Each thing that is counted has a price in the cycles of one SM, and the prices are added up. That
// knows nothing of caches or latency, so only the shares are of use, and no time is shown from it.
#pragma once

#include <vector>

#include "sim/report/profile.h"

namespace sim {

double roughCost(const Counters& counters);

// Their `microseconds` are in roughCost's unit.
std::vector<Prediction::WhatIf> roughWhatIfs(const Profile& kernel);

}  // namespace sim
