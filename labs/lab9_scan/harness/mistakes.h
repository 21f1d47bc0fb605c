// The usual mistakes of lab 9, which the grader can prove from a submission's values.
#pragma once

#include "grader/describe/mistake.h"

namespace lab9 {

std::vector<spec::Mistake> mistakes();

}  // namespace lab9
