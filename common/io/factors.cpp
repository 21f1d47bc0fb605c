// The reading half of matrix_file.h. docs/maintainer/matrix-reader.md lists the steps from a path
// to a matrix.
#include "io/factors.h"

#include <algorithm>
#include <utility>

#include "io/input_file.h"
#include "io/messages.h"
#include "io/readings.h"
#include "io/size_limits.h"

namespace course {
namespace {

using Kind = Reading::Kind;

struct Pair {
    Reading m;
    Reading n;

    int lastResortCount() const {
        const int count = (m.isLastResort ? 1 : 0) + (n.isLastResort ? 1 : 0);
        // If one file starts with its shape, the other may well do so too.
        const bool bothStateShapes = m.kind == Kind::kFirstLineShape && n.kind == m.kind;
        return bothStateShapes && count == 1 ? 0 : count;
    }
};

std::string firstLineOf(const Table& table) {
    return "line " + std::to_string(table.rows.front().line);
}

std::string describe(const Table& table, const Reading& reading) {
    switch (reading.kind) {
        case Kind::kAsTyped:
            return "a row a line";
        case Kind::kCommentShape:
            return "as its header states";
        case Kind::kFirstLineShape:
            return firstLineOf(table) + " read as the shape";
        case Kind::kColumnNumbers:
            return firstLineOf(table) + " read as column titles";
        case Kind::kSquare:
            return numbersText(table.values.size()) + ", read as a square";
    }
    return "";
}

// Everything that was assumed or left out, so that the user can see a wrong guess.
std::string notesOn(const Table& table, const Reading& reading) {
    std::string notes;
    const auto add = [&](const std::string& note) { notes += (notes.empty() ? "" : "; ") + note; };
    if (reading.kind != Kind::kAsTyped) {
        add(describe(table, reading));
    } else if (table.firstLineShapeFits()) {
        add(firstLineOf(table) + " read as a row, not as a shape");
    } else if (table.firstRowNumbersColumns && reading.shape.width > 1 &&
               reading.shape.height > 1) {
        add(firstLineOf(table) + " read as a row, not as column titles");
    }
    if (table.titleCount > 0) {
        add("title above " + firstLineOf(table) + " skipped");
    }
    if (table.hasDecimalCommas) {
        add("decimal commas");
    }
    return notes;
}

std::string howToState(const Table& table, const Reading& reading) {
    const bool dropsFirstRow = reading.shape.count() < table.values.size();
    return "\n  For " + reading.shape.text() + " (" + describe(table, reading) + "), " +
           (dropsFirstRow ? "replace " + firstLineOf(table) + " with " : "add ") +
           shapeCommentsText(reading.shape) + ".";
}

FileError ambiguity(const Table& table, const Reading& one, const Reading& other,
                    const char* why = ", and the product exists either way") {
    const bool isAboutFirstRow = one.shape.count() != other.shape.count();
    const std::string doubt = isAboutFirstRow ? "this line may or may not be a row of the matrix"
                                              : "the lines may or may not be the matrix's rows";
    return errorAt(table.file, table.rows.front().line,
                   "the file is ambiguous: " + doubt + why + "." + howToState(table, one) +
                       howToState(table, other));
}

std::string listReadings(const Table& table, const std::vector<Reading>& readings) {
    std::string list;
    for (const Reading& reading : readings) {
        list += (list.empty() ? "\n  " + table.file + " is " : " or ") + reading.shape.text() +
                " (" + describe(table, reading) + ")";
    }
    const std::optional<std::string> uneven =
        readings.front().kind == Kind::kSquare ? unevenRowMessage(table) : std::nullopt;
    return list + "." + (uneven ? "\n  " + *uneven : "");
}

FileError mismatch(const Table& m, const std::vector<Reading>& mReadings, const Table& n,
                   const std::vector<Reading>& nReadings) {
    return FileError{
        "cannot multiply: the first matrix needs as many columns as the second has "
        "rows." +
        listReadings(m, mReadings) + listReadings(n, nReadings) +
        "\nCheck the files and their order. If a file's lines are not its rows, "
        "state its shape by adding the lines '# rows: R' and '# columns: C'."};
}

HostMatrix takeMatrix(Table&& table, Shape shape) {
    std::vector<float> values = std::move(table.values);
    values.erase(values.begin(), values.end() - static_cast<std::ptrdiff_t>(shape.count()));
    return {shape.height, shape.width, std::move(values)};
}

Pair choosePair(const Table& m, const Table& n) {
    const std::vector<Reading> mReadings = possibleReadings(m);
    const std::vector<Reading> nReadings = possibleReadings(n);
    std::vector<Pair> pairs;
    for (const Reading& mReading : mReadings) {
        for (const Reading& nReading : nReadings) {
            if (mReading.shape.width == nReading.shape.height) {
                pairs.push_back({mReading, nReading});
            }
        }
    }
    if (pairs.empty()) {
        throw mismatch(m, mReadings, n, nReadings);
    }
    const auto isLikelier = [](const Pair& a, const Pair& b) {
        return a.lastResortCount() < b.lastResortCount();
    };
    std::iter_swap(pairs.begin(), std::min_element(pairs.begin(), pairs.end(), isLikelier));
    const Pair& best = pairs.front();
    const auto rival = std::min_element(pairs.begin() + 1, pairs.end(), isLikelier);
    if (rival != pairs.end() && !isLikelier(best, *rival)) {
        throw best.m.kind != rival->m.kind ? ambiguity(m, best.m, rival->m)
                                           : ambiguity(n, best.n, rival->n);
    }
    return best;
}

void checkSize(const std::string& name, Shape shape) {
    if (shape.count() > kMaxElements) {
        throw FileError(name + " would be " + shape.text() + ", which is over " +
                        elementLimitText() + ". Use smaller matrices.");
    }
}

}  // namespace

Factors chooseFactors(Table m, Table n) {
    const Pair pair = choosePair(m, n);
    checkSize(m.file, pair.m.shape);
    checkSize(n.file, pair.n.shape);
    checkSize("the product of " + m.file + " and " + n.file,
              {pair.m.shape.height, pair.n.shape.width});

    Factors factors;
    factors.mReading = notesOn(m, pair.m);
    factors.nReading = notesOn(n, pair.n);
    factors.m = takeMatrix(std::move(m), pair.m.shape);
    factors.n = takeMatrix(std::move(n), pair.n.shape);
    return factors;
}

Factors readFactors(const std::string& mPath, const std::string& nPath) {
    Table m = parseTable(mPath, readTextFile(mPath));
    Table n = parseTable(nPath, readTextFile(nPath));
    return chooseFactors(std::move(m), std::move(n));
}

LoneMatrix readMatrix(const std::string& path) {
    Table table = parseTable(path, readTextFile(path));
    const std::vector<Reading> readings = possibleReadings(table);
    const Reading& chosen = readings.front();
    if (readings.size() > 1 && !readings[1].isLastResort) {
        throw ambiguity(table, chosen, readings[1], "");
    }
    // Uneven lines may be a wrapped square, or a matrix that has lost a number.
    if (chosen.kind == Kind::kSquare && table.values.size() != kClassicCount) {
        throw FileError(unevenRowMessage(table).value_or(""));
    }
    checkSize(path, chosen.shape);
    std::string notes = notesOn(table, chosen);
    return {takeMatrix(std::move(table), chosen.shape), std::move(notes)};
}

}  // namespace course
