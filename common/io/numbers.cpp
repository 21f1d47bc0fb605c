#include "io/numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "io/lines.h"
#include "io/messages.h"

namespace course {
namespace {

constexpr std::string_view kTypographicMinus = "\xE2\x88\x92";

bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

bool isAllDigits(std::string_view text) {
    return !text.empty() && std::all_of(text.begin(), text.end(), isDigit);
}

// Any byte outside ASCII may belong to a letter.
bool isLetter(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte > 127;
}

struct Parsed {
    float value = 0;
    bool isTooLarge = false;
};

std::optional<Parsed> parseFloat(std::string_view text) {
    if (startsWith(text, "+") && !startsWith(text, "+-")) {
        text.remove_prefix(1);
    }
    Parsed parsed;
    const auto [stop, error] =
        std::from_chars(text.data(), text.data() + text.size(), parsed.value);
    if (error == std::errc::invalid_argument || stop != text.data() + text.size()) {
        return std::nullopt;
    }
    if (error == std::errc::result_out_of_range) {
        // from_chars does not say which way. A tiny value is just rounded, like any other.
        parsed.value = std::strtof(std::string(text).c_str(), nullptr);
        parsed.isTooLarge = std::isinf(parsed.value);
    }
    return parsed;
}

// Whether a whole number is written in groups of three, like "-12,345,678".
bool isGrouped(std::string_view text, char mark) {
    if (startsWith(text, "-") || startsWith(text, "+")) {
        text.remove_prefix(1);
    }
    while (text.size() > 4 && text[text.size() - 4] == mark &&
           isAllDigits(text.substr(text.size() - 3))) {
        text.remove_suffix(4);
    }
    return text.size() <= 3 && isAllDigits(text) && text.front() != '0';
}

}  // namespace

std::optional<int> parseCount(std::string_view cell) {
    int count = 0;
    if (!isAllDigits(cell) ||
        std::from_chars(cell.data(), cell.data() + cell.size(), count).ec != std::errc()) {
        return std::nullopt;
    }
    return count;
}

bool isNumber(std::string_view cell) {
    return parseFloat(cell).has_value();
}

bool resemblesNumber(std::string_view cell) {
    if (isNumber(cell) || startsWithSpreadsheetError(cell) || cell == "NA" || cell == "N/A" ||
        cell == "n/a") {
        return true;
    }
    if (startsWith(cell, kTypographicMinus)) {
        cell.remove_prefix(kTypographicMinus.size());
    }
    const auto digit = std::find_if(cell.begin(), cell.end(), isDigit);
    const auto lettersBefore = std::count_if(cell.begin(), digit, isLetter);
    return digit != cell.end() && (lettersBefore == 0 || (lettersBefore == 1 && digit[-1] == '.'));
}

NumberReader::NumberReader(std::string file) : file_(std::move(file)) {}

float NumberReader::read(std::string_view cell, int line) {
    std::optional<Parsed> parsed = parseFloat(cell);
    if (!parsed) {
        parsed = parseFloat(respell(cell, line));
    } else if (!point_ && contains(cell, ".")) {
        keepFirst(point_, cell, line);
    }
    if (!parsed) {
        throw errorAt(file_, line,
                      excerpt(cell) + " is not a number. Correct it, or put # before the line " +
                          "if it is not a row of the matrix.");
    }
    if (parsed->isTooLarge) {
        throw errorAt(file_, line,
                      excerpt(cell) + " is too large for a float, which ends near 3.4e38. " +
                          "Scale the matrix down.");
    }
    if (!std::isfinite(parsed->value)) {
        throw errorAt(file_, line,
                      excerpt(cell) + " is not a finite number, so a result from it cannot be " +
                          "checked. Replace it.");
    }
    return parsed->value;
}

// Turns a spreadsheet's "1,5", "1,234.5" or "1.234,5" into C's spelling, and notes the mark.
std::string NumberReader::respell(std::string_view cell, int line) {
    std::string text(cell);
    if (startsWith(text, kTypographicMinus)) {
        text.replace(0, kTypographicMinus.size(), "-");
    }
    const std::size_t mark = text.find_last_of(".,");
    if (mark == std::string::npos) {
        return text;
    }
    const bool isComma = text[mark] == ',';
    keepFirst(isComma ? comma_ : point_, cell, line);
    commaIsDecimal_ = commaIsDecimal_ || (isComma && !isGrouped(text, ','));

    const char groupMark = isComma ? '.' : ',';
    std::string whole = text.substr(0, mark);
    if (isGrouped(whole, groupMark)) {
        whole.erase(std::remove(whole.begin(), whole.end(), groupMark), whole.end());
    }
    return whole + "." + text.substr(mark + 1);
}

void NumberReader::keepFirst(std::optional<Example>& example, std::string_view cell, int line) {
    if (!example) {
        example = Example{line, std::string(cell)};
    }
}

void NumberReader::checkDecimalMark(bool hasSemicolons) const {
    if (!comma_) {
        return;
    }
    const std::string advice = "Write every number with a decimal point and no commas in it.";
    if (point_) {
        throw errorAt(file_, comma_->line,
                      excerpt(comma_->cell) + " has a comma where " + excerpt(point_->cell) +
                          " on line " + std::to_string(point_->line) + " has a point. " + advice);
    }
    if (!commaIsDecimal_ && !hasSemicolons) {
        throw errorAt(file_, comma_->line,
                      "the comma in " + excerpt(comma_->cell) +
                          " could mark decimals or thousands. " + advice);
    }
}

}  // namespace course
