// One mistake often trips several checks. This keeps the finding that is nearest to the cause.
#pragma once

#include <vector>

#include "sim/report/finding.h"

namespace sim {

// Takes the findings of one launch, in the order of FindingSet::list().
std::vector<Finding> triage(const std::vector<Finding>& findings);

}  // namespace sim
