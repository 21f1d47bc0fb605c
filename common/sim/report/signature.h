// PTX numbers a kernel's parameters. Their names are read from its source.
#pragma once

#include <string>
#include <vector>

#include "sim/report/source.h"

namespace sim {

// From the declaration of `kernel` that starts at this line. Empty when there is none, as when a
// macro made it.
std::vector<std::string> parameterNames(const SourceLine& line, const std::string& kernel);

}  // namespace sim
