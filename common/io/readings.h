#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/shape.h"
#include "io/table.h"

namespace course {

// The classic course file: 16x16, with line breaks anywhere.
constexpr std::size_t kClassicCount = 256;

// One way to take a table as a matrix: its last shape.count() values, row by row.
struct Reading {
    enum class Kind {
        kAsTyped,         // A row a line.
        kCommentShape,    // As "# rows:" and "# columns:" state.
        kFirstLineShape,  // The first row is `rows cols`.
        kColumnNumbers,   // The first row only numbers the columns.
        kSquare,          // A flat list.
    };

    Kind kind = Kind::kAsTyped;
    Shape shape;
    bool isLastResort = false;  // Only for when no other reading conforms.
};

// Every reading that the table allows, the most literal first. Throws FileError if there is none.
std::vector<Reading> possibleReadings(const Table& table);

// If the rows differ in length: a message that names the odd one.
std::optional<std::string> unevenRowMessage(const Table& table);

}  // namespace course
