// compute-sanitizer, for code that only a GPU can run.
#pragma once

#include <optional>

#include "grader/calling.h"
#include "grader/finding.h"

namespace grader {

// Runs the problems under memcheck and racecheck. Nothing when the tool is missing or cannot run.
std::optional<Findings> sanitize(Session session, const std::vector<Problem>& problems);

}  // namespace grader
