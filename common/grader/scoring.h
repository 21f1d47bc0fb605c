// Turns verdicts into points, by the rubric.
#pragma once

#include "grader/grade.h"

namespace grader {

// Leaves out the parts that none of the verdicts belongs to.
std::vector<PartScore> scoreParts(const Lab& lab, const Rubric& rubric,
                                  const std::vector<Verdict>& verdicts);

}  // namespace grader
