#include "io/layout.h"

#include <algorithm>
#include <vector>

#include "io/messages.h"
#include "io/numbers.h"

namespace course {
namespace {

constexpr std::size_t kMostTitles = 20;

// Asked before the separator is known, so it splits at all of them.
bool isMostlyWords(std::string_view line) {
    std::size_t words = 0;
    std::size_t numbers = 0;
    for (std::size_t start = 0; start < line.size();) {
        const std::size_t end = std::min(line.find_first_of(" \t,;\"", start), line.size());
        const std::string_view piece = line.substr(start, end - start);
        numbers += isNumber(piece) ? 1 : 0;
        words += piece.empty() || resemblesNumber(piece) ? 0 : 1;
        start = end + 1;
    }
    return words > 0 && words >= numbers;
}

// A first line of `rows cols` need not be laid out like the rows under it.
LineReader pastShapeLine(const LineReader& rows) {
    LineReader rest = rows;
    const std::optional<Line> first = rest.nextContent();
    return first && shapeOnLine(first->text) && LineReader(rest).nextContent() ? rest : rows;
}

Separator findSeparator(const std::vector<Line>& titles, LineReader rows) {
    if (!titles.empty() && trim(titles.front().text) == "sep=;") {  // Excel's own hint.
        return Separator::kSemicolon;
    }
    while (const std::optional<Line> line = rows.nextContent()) {
        if (const std::optional<Separator> separator = separatorOf(line->text)) {
            return *separator;
        }
    }
    return Separator::kBlank;
}

// "x 2" above "3 4" is a row with a typo; "Matrix 2" above "3 4 5" is not.
bool couldBeRow(const Cells& cells, std::size_t width) {
    const auto numbers = static_cast<std::size_t>(
        std::count_if(cells.texts.begin(), cells.texts.end(), resemblesNumber));
    return numbers > 0 && (cells.texts.size() == width || numbers == width);
}

// pandas and R number the rows in a first column that has no title; R quotes those numbers too.
bool hasRowLabels(const Cells& title, const Line& firstRow, const Cells& firstCells) {
    const bool isUntitled = title.emptyBefore == 1 && firstCells.emptyBefore == 0;
    const bool isQuoted = startsWith(firstRow.text, "\"1\"") && firstRow.text.rfind('"') == 2;
    return title.texts.size() + 1 == firstCells.texts.size() && (isUntitled || isQuoted);
}

}  // namespace

Layout findLayout(const std::string& file, std::string_view text) {
    std::vector<Line> titles;
    LineReader afterTitles(text);
    for (LineReader ahead = afterTitles; titles.size() < kMostTitles; afterTitles = ahead) {
        const std::optional<Line> line = ahead.nextContent();
        if (!line || !isMostlyWords(line->text)) {
            break;
        }
        titles.push_back(*line);
    }

    const LineReader rows = pastShapeLine(afterTitles);
    Layout layout{LineReader(text), findSeparator(titles, rows)};
    const std::optional<Line> firstRow = LineReader(rows).nextContent();
    if (!firstRow || titles.empty()) {
        return layout;
    }

    const Cells firstCells = splitCells(firstRow->text, layout.separator);
    for (const Line& title : titles) {
        if (couldBeRow(splitCells(title.text, layout.separator), firstCells.texts.size())) {
            return layout;  // Reading it as a row will name the cell that is not a number.
        }
        layout.rows.nextContent();
        ++layout.titleCount;
    }
    if (hasRowLabels(splitCells(titles.back().text, layout.separator), *firstRow, firstCells)) {
        throw errorAt(file, titles.back().number,
                      "the first column has no title, so it seems to hold row labels. Save "
                      "without them (pandas: index=False; R: row.names=FALSE), or put # before "
                      "this line if they belong to the matrix.");
    }
    return layout;
}

}  // namespace course
