#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/shape.h"

namespace course {

// A file's numbers as they were typed, before anything is decided about the matrix's shape.
struct Table {
    struct Row {
        int line = 0;
        int length = 0;
    };

    std::string file;
    std::vector<float> values;
    std::vector<Row> rows;  // Never empty.

    std::optional<Shape> commentShape;    // What "# rows:" and "# columns:" state.
    std::optional<Shape> firstLineShape;  // What the first row states, if it is `rows cols`.
    bool firstRowNumbersColumns = false;  // It is "0,1,2...", as pandas titles columns.
    std::size_t bareIntegerCount = 0;     // Values written with no point and no exponent.

    int titleCount = 0;
    bool hasDecimalCommas = false;

    bool firstLineShapeFits() const {
        return firstLineShape && firstLineShape->count() == values.size() - 2;
    }
};

// Throws FileError for a bad cell, for no numbers at all, or for too many.
// `file` is only the name to use in messages.
Table parseTable(const std::string& file, std::string_view text);

}  // namespace course
