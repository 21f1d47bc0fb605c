#pragma once

#include <string>

#include "io/host_matrix.h"

namespace course {

// A row a line, each value with the fewest digits that read back exactly.
std::string formatMatrix(const HostMatrix& matrix);

}  // namespace course
