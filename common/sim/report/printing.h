// Findings, advice and counters as text, on stderr.
#pragma once

#include "sim/report/finding.h"
#include "sim/report/profile.h"

namespace sim {

// The way a compiler shows an error, which editors can follow.
void print(const Finding& finding);
// About the simulator itself, where the program is not at fault.
void printNote(const std::string& text);
void printAdvice(const std::vector<const Profile*>& kernels);
// A table, with a row for each source line.
// The first prints nothing unless the profile has a prediction.
void printPrediction(const Profile& profile);
void printPrediction(const std::string& text);
void printCounters(const Profile& profile);

}  // namespace sim
