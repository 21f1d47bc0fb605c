#include "io/comment_header.h"

#include <algorithm>
#include <array>

#include "io/lines.h"
#include "io/messages.h"
#include "io/numbers.h"
#include "io/size_limits.h"

namespace course {
namespace {

// The value in "# key: value". A spreadsheet may have padded the line with separators.
std::optional<std::string_view> valueOf(std::string_view comment, std::string_view key) {
    comment = trim(comment.substr(1));
    if (!startsWith(comment, key)) {
        return std::nullopt;
    }
    comment = comment.substr(0, comment.find_last_not_of(" \t,;") + 1);
    return trim(comment.substr(key.size()));
}

// These layouts hold ordinary numbers, but by columns, or only the non-zero ones.
bool announcesOtherLayout(std::string_view comment) {
    constexpr std::array<std::string_view, 5> kPackedTypes = {"diagonal", "permutation", "sparse",
                                                              "range", "complex"};
    const std::string_view type = valueOf(comment, "type:").value_or("");
    return startsWith(comment, "%%MatrixMarket") || valueOf(comment, "ndims:") ||
           std::any_of(kPackedTypes.begin(), kPackedTypes.end(),
                       [&](std::string_view packed) { return contains(type, packed); });
}

struct Dimension {
    std::string_view key;
    int size = 0;
    int line = 0;
};

void readDimension(const std::string& file, const Line& comment, Dimension& dimension) {
    const std::string_view value = valueOf(comment.text, dimension.key).value_or("");
    if (!isNumber(value)) {
        return;  // Prose, like "# rows: one for each sample".
    }
    if (dimension.line != 0) {
        throw errorAt(file, comment.number,
                      "a second shape is stated here. Keep one matrix in a file.");
    }
    dimension.size = parseCount(value).value_or(0);
    dimension.line = comment.number;
    if (dimension.size == 0) {
        throw errorAt(file, comment.number,
                      excerpt(value) + " is not a size. Give a whole number from 1 to " +
                          std::to_string(kMaxElements) + ".");
    }
}

}  // namespace

std::optional<Shape> shapeInComments(const std::string& file, std::string_view text) {
    Dimension rows{"rows:"};
    Dimension columns{"columns:"};
    int variableCount = 0;
    LineReader lines(text);
    while (const std::optional<Line> line = lines.next()) {
        const Line comment{line->number, trim(line->text)};
        if (!startsWith(comment.text, "#") && !startsWith(comment.text, "%")) {
            continue;
        }
        if (announcesOtherLayout(comment.text)) {
            throw errorAt(file, comment.number,
                          excerpt(comment.text) + " announces a layout that is not a row a line. " +
                              "In Octave or MATLAB: A = full(double(A)); save -ascii M.txt A");
        }
        if (valueOf(comment.text, "type:") && ++variableCount > 1) {
            throw errorAt(file, comment.number,
                          "a second variable starts here. Keep one matrix in a file.");
        }
        readDimension(file, comment, rows);
        readDimension(file, comment, columns);
    }

    const Shape shape{rows.size, columns.size};
    if (shape.count() > kMaxElements) {
        throw errorAt(file, rows.line,
                      "the shape " + shape.text() + " is over " + elementLimitText() +
                          ". Use a smaller matrix.");
    }
    return shape.count() > 0 ? std::optional(shape) : std::nullopt;
}

}  // namespace course
