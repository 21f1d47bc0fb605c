#include "io/table.h"

#include <utility>

#include "io/cells.h"
#include "io/comment_header.h"
#include "io/layout.h"
#include "io/messages.h"
#include "io/numbers.h"
#include "io/size_limits.h"

namespace course {
namespace {

bool isBareInteger(std::string_view cell) {
    return parseCount(cell.substr(startsWith(cell, "-") ? 1 : 0)).has_value();
}

bool numbersColumns(const Cells& cells) {
    int expected = 0;
    for (const std::string_view cell : cells.texts) {
        if (parseCount(cell) != expected++) {
            return false;
        }
    }
    return expected > 0;
}

// Collects a file's rows one by one.
class TableBuilder {
public:
    TableBuilder(const std::string& file, Separator separator)
        : separator_(separator), numbers_(file) {
        table_.file = file;
    }

    void addRow(const Line& line) {
        if (table_.rows.empty()) {
            table_.firstLineShape = shapeOnLine(line.text);
        }
        // "2 3" may state the shape of a CSV file too.
        const bool isSpacedShape = table_.rows.empty() && table_.firstLineShape &&
                                   separatorOf(line.text) == Separator::kBlank;
        const Cells cells = splitCells(line.text, isSpacedShape ? Separator::kBlank : separator_);
        if (table_.rows.empty()) {
            table_.firstRowNumbersColumns = numbersColumns(cells);
        }
        checkSize(line, cells);
        for (std::size_t i = 0; i < cells.texts.size(); ++i) {
            addCell(line, cells, i);
        }
        const Extent extent{line.number, cells.emptyBefore, cells.texts.size(), cells.emptyAfter};
        if (table_.rows.empty() && table_.firstLineShape) {
            shapeLine_ = extent;
        } else {
            checkMargins(extent);
        }
        table_.rows.push_back({line.number, static_cast<int>(cells.texts.size())});
    }

    Table finish() && {
        if (table_.values.empty()) {
            throw FileError(table_.file + " holds no numbers. Write the matrix a row a line.");
        }
        if (shapeLine_ && !table_.firstLineShapeFits()) {
            checkMargins(*shapeLine_);  // It was a row after all.
        }
        if (model_ && model_->before > 0 && table_.rows.size() == 1 &&
            separator_ != Separator::kBlank) {
            throw emptyCell(model_->line, 0);  // One row does not make a margin.
        }
        numbers_.checkDecimalMark(separator_ == Separator::kSemicolon);
        table_.hasDecimalCommas = numbers_.sawDecimalCommas();
        return std::move(table_);
    }

private:
    // A row's filled cells and the empty ones on either side.
    struct Extent {
        int line;
        std::size_t before;
        std::size_t filled;
        std::size_t after;

        std::size_t total() const { return before + filled + after; }
    };

    FileError emptyCell(int line, std::size_t index) const {
        return errorAt(table_.file, line,
                       "cell " + std::to_string(index + 1) +
                           " is empty. Fill it in (0 for zero), or remove the extra separator.");
    }

    void checkSize(const Line& line, const Cells& cells) const {
        const std::size_t room = kMaxElements + (table_.firstLineShape ? 2 : 0);
        if (table_.values.size() + cells.texts.size() > room || cells.texts.size() > kMaxElements) {
            throw errorAt(table_.file, line.number,
                          "the file passes " + elementLimitText() + ". Use a smaller matrix.");
        }
    }

    void addCell(const Line& line, const Cells& cells, std::size_t index) {
        const std::string_view cell = cells.texts[index];
        if (cell.empty()) {
            throw emptyCell(line.number, cells.emptyBefore + index);
        }
        // No program writes a number as "05" or "000": it is the end of "3,05" or "1,000".
        if (separator_ == Separator::kComma && index > 0 && cell.data()[-1] == ',' &&
            cell.front() == '0' && parseCount(cell.substr(1, 1))) {
            throw errorAt(table_.file, line.number,
                          "the comma before " + excerpt(cell) + " could end a cell, or mark " +
                              "decimals or thousands. Write numbers with a decimal point, no " +
                              "commas in them and no leading zeros.");
        }
        table_.values.push_back(numbers_.read(cell, line.number));
        table_.bareIntegerCount += isBareInteger(cell) ? 1 : 0;
    }

    // Empty cells at a row's ends are only a margin, unless another row has numbers there.
    void checkMargins(const Extent& row) {
        if (!model_) {
            model_ = row;
            return;
        }
        // Tabs may also just indent: only a spreadsheet pads all rows to one length.
        const bool isPadded = row.total() == model_->total();
        if (row.before != model_->before && (isPadded || separator_ != Separator::kBlank)) {
            const bool startsLater = row.before > model_->before;
            throw startsLater ? emptyCell(row.line, model_->before)
                              : emptyCell(model_->line, row.before);
        }
        if (isPadded && row.filled != model_->filled) {
            const Extent& shorter = row.filled < model_->filled ? row : *model_;
            throw emptyCell(shorter.line, shorter.before + shorter.filled);
        }
    }

    Separator separator_;
    NumberReader numbers_;
    Table table_;
    std::optional<Extent> shapeLine_;  // A first row that may be `rows cols`.
    std::optional<Extent> model_;      // The first other row.
};

}  // namespace

Table parseTable(const std::string& file, std::string_view text) {
    const std::optional<Shape> commentShape = shapeInComments(file, text);
    Layout layout = findLayout(file, text);
    TableBuilder builder(file, layout.separator);
    while (const std::optional<Line> line = layout.rows.nextContent()) {
        builder.addRow(*line);
    }
    Table table = std::move(builder).finish();
    table.commentShape = commentShape;
    table.titleCount = layout.titleCount;
    return table;
}

}  // namespace course
