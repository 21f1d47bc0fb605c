// A line as cells.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/shape.h"

namespace course {

// Spaces separate cells only in kBlank files. There a tab does too, and two in a row enclose an
// empty cell.
enum class Separator : char { kBlank = '\t', kComma = ',', kSemicolon = ';' };

// The separator that a line of numbers uses; nothing if it holds a single cell.
std::optional<Separator> separatorOf(std::string_view line);

struct Cells {
    // From the first filled cell to the last, trimmed and unquoted.
    std::vector<std::string_view> texts;
    std::size_t emptyBefore = 0;
    std::size_t emptyAfter = 0;
};

// Stops once it has more than kMaxElements cells.
Cells splitCells(std::string_view line, Separator separator);

// The shape that a line would state if it is `rows cols`: two counts and nothing else.
std::optional<Shape> shapeOnLine(std::string_view line);

}  // namespace course
