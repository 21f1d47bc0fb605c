// The mistakes in a histogram that the grader can prove from its counts.
#pragma once

#include <vector>

#include "grader/describe/mistake.h"

namespace lab8 {

std::vector<spec::Mistake> mistakes();

}  // namespace lab8
