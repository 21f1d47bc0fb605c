#pragma once

#include "io/matrix_file.h"
#include "io/table.h"

namespace course {

// Picks the one pair of readings that can be multiplied. Throws FileError if there is none, if two
// are equally good, or if the product would be too large.
Factors chooseFactors(Table m, Table n);

}  // namespace course
