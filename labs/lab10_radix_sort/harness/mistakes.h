// The usual mistakes of lab 10, which the grader can prove from a submission's values.
#pragma once

#include "grader/describe/mistake.h"

namespace lab10 {

std::vector<spec::Mistake> mistakes();

}  // namespace lab10
