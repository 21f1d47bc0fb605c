// The pipe through which findings and counters leave the program as they arise, out of reach of
// its stray writes. Each record is a line: a word, a space, and a JSON object. Reporter writes it;
// simrun and the grader read it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/report/finding.h"
#include "sim/report/json.h"
#include "sim/report/profile.h"

namespace sim::channel {

// Holds the number of the pipe's file descriptor. Without it, nothing is sent.
inline constexpr const char* kVariable = "LAB_SIM_REPORT_FD";

// When this is 1, nothing is printed, and there is one launch record a kernel, at the end.
inline constexpr const char* kSummaryVariable = "LAB_SIM_SUMMARY";

// Names a new file for a trace, which is too large for the pipe.
inline constexpr const char* kTraceVariable = "LAB_SIM_TRACE";

// Names one thing to change in every launch. The grader proves causes with these.
inline constexpr const char* kExperimentVariable = "LAB_SIM_EXPERIMENT";
inline constexpr const char* kInStep = "in-step";  // The warps of a block run in step.
inline constexpr const char* kSwapGridAndBlock = "swap-grid-and-block";
inline constexpr const char* kSwapGridAxes = "swap-grid-axes";
inline constexpr const char* kSwapBlockAxes = "swap-block-axes";
inline constexpr const char* kSwapBothAxes = "swap-both-axes";
inline constexpr const char* kSkipEmptyLaunches = "skip-empty-launches";
inline constexpr const char* kOneMoreBlock = "one-more-block";  // along each axis in use

// When this is set, it is the seed by which large launches are sampled. See sample/sampler.h.
inline constexpr const char* kSampleVariable = "LAB_SIM_SAMPLE";

// Names the GPU whose times are to be predicted. See docs/maintainer/prediction.md.
inline constexpr const char* kGpuVariable = "LAB_SIM_GPU";
// When this is 1 in a sampled run for such a GPU, no launch is checked.
inline constexpr const char* kUncheckedVariable = "LAB_SIM_UNCHECKED";

// After this many warp instructions in all, the program exits at once, with the status below.
inline constexpr const char* kAllowanceVariable = "LAB_SIM_ALLOWANCE";
inline constexpr int kAllowanceSpentStatus = 75;

inline constexpr const char* kStart = "start";
inline constexpr const char* kUse = "use";  // the program's first call of the runtime
inline constexpr const char* kError = "error";
inline constexpr const char* kWarning = "warning";
inline constexpr const char* kUnsupported = "unsupported";  // a warning that leaves no verdict
inline constexpr const char* kSampled = "sampled";          // Some work has been left out,
inline constexpr const char* kMisled = "misled";          // and the host has seen the wrong values.
inline constexpr const char* kPrediction = "prediction";  // of the whole program
inline constexpr const char* kLaunch = "launch";
inline constexpr const char* kOperation = "operation";  // a launch or a copy, for the grader
inline constexpr const char* kEnd = "end";              // A report without it was cut short.

std::string toJson(const Finding& finding);
// The sizes are x, y and z.
JsonObject toJson(const Profile& launch);

}  // namespace sim::channel
