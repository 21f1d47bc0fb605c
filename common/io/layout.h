#pragma once

#include <string>
#include <string_view>

#include "io/cells.h"
#include "io/lines.h"

namespace course {

// Where a file's numbers start, and what separates them.
struct Layout {
    LineReader rows;  // Stands after the titles.
    Separator separator = Separator::kBlank;
    int titleCount = 0;
};

// Only a line that cannot be a row with a typo in it counts as a title.
// Throws FileError if the first column holds row labels.
Layout findLayout(const std::string& file, std::string_view text);

}  // namespace course
