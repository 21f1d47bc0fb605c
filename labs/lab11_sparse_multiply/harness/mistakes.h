// The mistakes in a sparse multiply that the grader can prove from its values.
#pragma once

#include <vector>

#include "grader/describe/mistake.h"

namespace lab11 {

std::vector<spec::Mistake> mistakes();

}  // namespace lab11
