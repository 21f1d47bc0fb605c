// Text as numbered lines.
#pragma once

#include <optional>
#include <string_view>

namespace course {

struct Line {
    int number = 0;
    std::string_view text;
};

// Steps through a text. A copy looks ahead without moving the original.
class LineReader {
public:
    // Skips a byte-order mark. Lines may end in LF, CRLF or CR.
    explicit LineReader(std::string_view text);

    std::optional<Line> next();

    // The next line that is neither a comment nor a blank row, less any comment at its end.
    std::optional<Line> nextContent();

private:
    std::string_view rest_;
    int number_ = 0;
};

bool startsWith(std::string_view text, std::string_view prefix);
bool contains(std::string_view text, std::string_view part);

// Without spaces and tabs at either end.
std::string_view trim(std::string_view text);

// Whether the text begins with a spreadsheet's #N/A, #DIV/0! or the like, in any language.
bool startsWithSpreadsheetError(std::string_view text);

}  // namespace course
