// Recognises the shape of an error, and names its likely cause. It never decides a verdict.
#pragma once

#include <string>
#include <vector>

#include "grader/judge.h"
#include "grader/wrong_values.h"

namespace grader {

// From one case's values. Empty when they say nothing.
std::string likelyCause(const Problem& problem, const std::vector<float>& actual,
                        const WrongValues& wrong);

// From which cases are right and which are not. Empty when there is no pattern.
std::string likelyCause(const Lab& lab, const std::vector<Verdict>& verdicts);

}  // namespace grader
