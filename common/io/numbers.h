// Cells as numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace course {

// The value of a cell that is nothing but digits and fits an int.
std::optional<int> parseCount(std::string_view cell);

// Whether a cell is a number as C writes one, nan and inf included.
bool isNumber(std::string_view cell);

// Whether a cell was probably meant as a number, like "1.2.3", "O.5", "$4" or "n/a".
bool resemblesNumber(std::string_view cell);

// Reads the numbers of one file. It takes the whole file to know what a comma in a number means.
class NumberReader {
public:
    explicit NumberReader(std::string file);

    // The nearest float. Throws FileError unless it is finite.
    float read(std::string_view cell, int line);

    // Throws FileError unless the file has made plain what its decimal mark is.
    void checkDecimalMark(bool hasSemicolons) const;

    bool sawDecimalCommas() const { return comma_.has_value(); }

private:
    struct Example {
        int line;
        std::string cell;
    };

    std::string respell(std::string_view cell, int line);
    static void keepFirst(std::optional<Example>& example, std::string_view cell, int line);

    std::string file_;
    std::optional<Example> point_;  // The first number with a decimal point.
    std::optional<Example> comma_;  // The first with what may be a decimal comma.
    bool commaIsDecimal_ = false;   // Some comma cannot be a thousands separator.
};

}  // namespace course
