// For `make show`: one case that teaches something, run again with the simulator's trace on.
#pragma once

#include <filesystem>

#include "grader/grade.h"

namespace grader {

// Writes report.json, as `make grade` would; case.json, if a case ran; trace.jsonl, if it ran on
// the simulator; and predictions.json, if the file passes and a GPU is named. Throws Refusal.
void writeShowcase(const Assignment& assignment, const std::filesystem::path& folder);

}  // namespace grader
