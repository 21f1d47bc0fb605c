#include "io/readings.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "io/messages.h"
#include "io/size_limits.h"

namespace course {
namespace {

using Kind = Reading::Kind;
using Row = Table::Row;
using RowIterator = std::vector<Row>::const_iterator;

RowIterator findOtherLength(RowIterator first, RowIterator last, int length) {
    return std::find_if(first, last, [&](const Row& row) { return row.length != length; });
}

bool isEven(RowIterator first, RowIterator last) {
    return first == last || findOtherLength(first, last, first->length) == last;
}

// The square that the table's numbers would fill, however they are laid out.
std::optional<Shape> squareOf(const Table& table) {
    const auto side = static_cast<int>(std::lround(std::sqrt(table.values.size())));
    const Shape square{side, side};
    return square.count() == table.values.size() ? std::optional(square) : std::nullopt;
}

// Whether a first line of two counts is near enough to the truth to be meant as the shape.
bool seemsToStateShape(const Table& table) {
    const std::size_t stated = table.firstLineShape.value_or(Shape{}).count();
    return stated >= table.values.size() / 2 && stated <= table.values.size() * 2 &&
           !isEven(table.rows.begin(), table.rows.end());
}

// Whether the line breaks say nothing about the shape.
bool isFlatList(const Table& table, Shape square) {
    const std::vector<Row>& rows = table.rows;
    if (rows.size() == 1 || rows.size() == table.values.size()) {
        return true;
    }
    if (seemsToStateShape(table)) {
        return false;
    }
    // Wrapped evenly, with a remainder too short to be a row that lost a number. With as many lines
    // as the square has rows, a wider matrix that lost more would conform just as well.
    const bool isWrapped = rows.size() > 2 && isEven(rows.begin(), rows.end() - 1) &&
                           rows.back().length < rows.front().length - 1 &&
                           rows.size() != static_cast<std::size_t>(square.height);
    return isWrapped || table.values.size() == kClassicCount;
}

// pandas writes column numbers as "0,1,2" but the values under them as "0.0,1.0,2.0".
bool seemsToNumberColumns(const Table& table) {
    const auto width = static_cast<std::size_t>(table.rows.front().length);
    return table.firstRowNumbersColumns && table.bareIntegerCount == width && width > 2 &&
           table.rows.size() > 1;
}

// Blames the one row that is off, if the others bear out the stated shape.
void checkRowsAgainst(const Table& table, Shape stated, RowIterator first) {
    const auto last = table.rows.end();
    const auto odd = findOtherLength(first, last, stated.width);
    const auto fits = [&](const Row& row) { return row.length == stated.width; };
    if (last - first == stated.height && odd != last && std::any_of(first, last, fits)) {
        throw errorAt(table.file, odd->line,
                      "this row has " + numbersText(odd->length) + ", but the stated shape is " +
                          stated.text() + ". Correct the row or the shape.");
    }
}

std::string mismatchText(Shape stated, std::size_t count) {
    if (stated.count() > kMaxElements) {
        return stated.text() + " is over " + elementLimitText();
    }
    return stated.text() + " needs " + numbersText(stated.count()) + ", and the file has " +
           std::to_string(count);
}

[[noreturn]] void refuseUnevenRows(const Table& table) {
    std::string message = unevenRowMessage(table).value_or("");
    if (const std::optional<Shape> stated = table.firstLineShape) {
        checkRowsAgainst(table, *stated, table.rows.begin() + 1);
        if (table.rows[1].length != 2) {
            message +=
                " If line " + std::to_string(table.rows.front().line) +
                " is the shape, correct it: " + mismatchText(*stated, table.values.size() - 2) +
                ".";
        }
    }
    throw FileError(message);
}

}  // namespace

std::vector<Reading> possibleReadings(const Table& table) {
    const std::size_t count = table.values.size();
    if (const std::optional<Shape> stated = table.commentShape) {
        if (stated->count() != count) {
            checkRowsAgainst(table, *stated, table.rows.begin());
            throw errorAt(table.file, table.rows.back().line,
                          "the stated shape " + mismatchText(*stated, count) +
                              ". Correct the shape or the rows.");
        }
        return {{Kind::kCommentShape, *stated}};
    }

    std::vector<Reading> readings;
    const Shape typed{static_cast<int>(table.rows.size()), table.rows.front().length};
    if (isEven(table.rows.begin(), table.rows.end())) {
        readings.push_back({Kind::kAsTyped, typed});
        if (seemsToNumberColumns(table)) {
            readings.push_back({Kind::kColumnNumbers, {typed.height - 1, typed.width}});
        }
    }
    const std::optional<Shape> square = squareOf(table);
    if (table.firstLineShape && table.firstLineShapeFits()) {
        // "1 2" over "3 4" is the first matrix that anyone types, and hardly a 1x2 one.
        const bool isPlainTwoByTwo = typed.height == 2 && count == 4 && table.bareIntegerCount == 4;
        readings.push_back({Kind::kFirstLineShape, *table.firstLineShape, isPlainTwoByTwo});
    } else if (square && isFlatList(table, *square) &&
               (readings.empty() || typed.height != typed.width)) {
        readings.push_back({Kind::kSquare, *square, true});
    }
    if (readings.empty()) {
        refuseUnevenRows(table);
    }
    return readings;
}

std::optional<std::string> unevenRowMessage(const Table& table) {
    std::map<int, std::size_t> rowsOfLength;
    for (const Row& row : table.rows) {
        ++rowsOfLength[row.length];
    }
    if (rowsOfLength.size() == 1) {
        return std::nullopt;
    }
    // The commonest length is taken as right; of two, the longer, as numbers are more often lost.
    const auto isRarer = [&](const Row& a, const Row& b) {
        return std::pair(rowsOfLength[a.length], a.length) <
               std::pair(rowsOfLength[b.length], b.length);
    };
    const Row& usual = *std::max_element(table.rows.begin(), table.rows.end(), isRarer);
    const Row& odd = *findOtherLength(table.rows.begin(), table.rows.end(), usual.length);
    std::string cause = "this row has " + numbersText(odd.length) + ", but line " +
                        std::to_string(usual.line) + " has " + std::to_string(usual.length) +
                        ". Make all rows equally long.";
    if (const std::optional<Shape> square = squareOf(table)) {
        cause += " If the file is a wrapped list, add " + shapeCommentsText(*square) + ".";
    }
    return errorAt(table.file, odd.line, cause).what();
}

}  // namespace course
