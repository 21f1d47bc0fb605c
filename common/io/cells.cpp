#include "io/cells.h"

#include <algorithm>

#include "io/lines.h"
#include "io/numbers.h"
#include "io/size_limits.h"

namespace course {
namespace {

// The position of the first `wanted` that is not in quotes, or the text's size.
std::size_t findUnquoted(std::string_view text, char wanted) {
    bool inQuotes = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '"') {
            inQuotes = !inQuotes;
        } else if (text[i] == wanted && !inQuotes) {
            return i;
        }
    }
    return text.size();
}

bool hasUnquoted(std::string_view text, char wanted) {
    return findUnquoted(text, wanted) < text.size();
}

std::string_view unquote(std::string_view cell) {
    const bool isQuoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
    return isQuoted ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

// Whether blanks alone part the first two cells, as in "1,5 2,5" but not in "1, 5".
bool blanksSeparate(std::string_view line) {
    const std::size_t gap = std::min(findUnquoted(line, ' '), findUnquoted(line, '\t'));
    return gap < line.size() && line[gap - 1] != ',' && trim(line.substr(gap)).front() != ',';
}

}  // namespace

std::optional<Separator> separatorOf(std::string_view line) {
    line = trim(line);
    if (hasUnquoted(line, ';')) {
        return Separator::kSemicolon;
    }
    if (blanksSeparate(line)) {
        return Separator::kBlank;
    }
    if (hasUnquoted(line, ',')) {
        return Separator::kComma;
    }
    return std::nullopt;
}

Cells splitCells(std::string_view line, Separator separator) {
    Cells cells;
    const auto isFull = [&] { return cells.texts.size() > kMaxElements; };
    for (std::size_t start = 0; start <= line.size() && !isFull();) {
        const std::size_t length = findUnquoted(line.substr(start), static_cast<char>(separator));
        std::string_view field = trim(line.substr(start, length));
        start += length + 1;
        do {
            const std::size_t end =
                separator == Separator::kBlank ? findUnquoted(field, ' ') : field.size();
            cells.texts.push_back(unquote(field.substr(0, end)));
            field = trim(field.substr(end));
        } while (!field.empty() && !isFull());
    }
    if (isFull()) {
        return cells;
    }

    auto& texts = cells.texts;
    const auto isFilled = [](std::string_view text) { return !text.empty(); };
    cells.emptyAfter = std::find_if(texts.rbegin(), texts.rend(), isFilled) - texts.rbegin();
    texts.resize(texts.size() - cells.emptyAfter);
    const auto firstFilled = std::find_if(texts.begin(), texts.end(), isFilled);
    cells.emptyBefore = firstFilled - texts.begin();
    texts.erase(texts.begin(), firstFilled);
    return cells;
}

std::optional<Shape> shapeOnLine(std::string_view line) {
    const Cells cells = splitCells(line, separatorOf(line).value_or(Separator::kBlank));
    if (cells.texts.size() != 2) {
        return std::nullopt;
    }
    const Shape shape{parseCount(cells.texts[0]).value_or(0),
                      parseCount(cells.texts[1]).value_or(0)};
    return shape.count() > 0 ? std::optional(shape) : std::nullopt;
}

}  // namespace course
