#include "io/lines.h"

#include <algorithm>

namespace course {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool isComment(std::string_view text) {
    // Taking "#N/A,2,3" for a comment would drop a row without a word.
    return startsWith(text, "%") || (startsWith(text, "#") && !startsWithSpreadsheetError(text));
}

// A spreadsheet saves an empty row as its separators.
bool isBlankRow(std::string_view text) {
    return text.find_first_not_of(" \t,;\"") == std::string_view::npos;
}

}  // namespace

LineReader::LineReader(std::string_view text) : rest_(text) {
    if (startsWith(rest_, kByteOrderMark)) {
        rest_.remove_prefix(kByteOrderMark.size());
    }
}

std::optional<Line> LineReader::next() {
    if (rest_.empty()) {
        return std::nullopt;
    }
    const auto isLineEnd = [](char character) { return character == '\n' || character == '\r'; };
    const std::string_view text =
        rest_.substr(0, std::find_if(rest_.begin(), rest_.end(), isLineEnd) - rest_.begin());
    rest_.remove_prefix(text.size());
    if (!rest_.empty()) {
        rest_.remove_prefix(startsWith(rest_, "\r\n") ? 2 : 1);
    }
    return Line{++number_, text};
}

std::optional<Line> LineReader::nextContent() {
    while (std::optional<Line> line = next()) {
        if (!isComment(trim(line->text))) {
            line->text =
                line->text.substr(0, std::min(line->text.find(" # "), line->text.find("\t# ")));
            if (!isBlankRow(line->text)) {
                return line;
            }
        }
    }
    return std::nullopt;
}

bool startsWith(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string_view trim(std::string_view text) {
    const auto isBlank = [](char character) { return character == ' ' || character == '\t'; };
    while (!text.empty() && isBlank(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isBlank(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

bool startsWithSpreadsheetError(std::string_view text) {
    if (!startsWith(text, "#")) {
        return false;
    }
    const std::string_view word = text.substr(0, text.find_first_of(" \t,;"));
    const auto isLowerCase = [](char character) { return character >= 'a' && character <= 'z'; };
    return std::none_of(word.begin(), word.end(), isLowerCase) &&
           (word == "#NV" || word.find_first_of("/!?") != std::string_view::npos);
}

}  // namespace course
