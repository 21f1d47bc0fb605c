// The usual mistakes of a convolution, which the grader can prove from a submission's values.
#pragma once

#include "grader/describe/mistake.h"

namespace lab7 {

std::vector<spec::Mistake> mistakes();

}  // namespace lab7
