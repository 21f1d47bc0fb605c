#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/shape.h"

namespace course {

// The shape that "# rows:" and "# columns:" comments state, as in Octave's text header.
// Throws FileError if the comments announce numbers that are not simply one matrix, row by row.
std::optional<Shape> shapeInComments(const std::string& file, std::string_view text);

}  // namespace course
