// Pieces of the messages about matrix files.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "io/file_error.h"
#include "io/shape.h"

namespace course {

// "M.txt:3: cause", the form that editors can jump to.
FileError errorAt(const std::string& file, int line, const std::string& cause);

// Text from a file, in quotes, cut short and with invisible bytes spelled out.
std::string excerpt(std::string_view text);

// "1 number", "2 numbers".
std::string numbersText(std::size_t count);

// The two comment lines that leave no doubt about a file's shape.
std::string shapeCommentsText(Shape shape);

}  // namespace course
