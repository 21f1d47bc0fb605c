// Compares a program's output with gold, and says what was wrong.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "runtime/tolerance.h"

namespace course {

struct Mismatch {
    std::size_t index;
    double expected;
    float actual;
    double allowed;
};

struct Comparison {
    std::size_t count = 0;
    std::size_t wrong = 0;
    std::size_t unwritten = 0;  // Of the wrong values, those that still hold poison.
    std::vector<Mismatch> firstMismatches;

    bool passed() const { return wrong == 0; }
    bool nothingWritten() const { return unwritten == count; }
};

// Gold must be finite, so a NaN or an infinity in `actual` is always wrong.
Comparison compare(const std::vector<float>& actual, const std::vector<double>& gold,
                   const std::vector<double>& magnitudes, const Tolerance& tolerance);

// For inputs on which float32 arithmetic makes no error.
Comparison compareExactly(const std::vector<float>& actual, const std::vector<double>& gold);

// With the same error allowed in every value.
Comparison compareWithin(const std::vector<float>& actual, const std::vector<double>& gold,
                         double allowed);

// sum |actual - gold| / sum |gold|
double l1Error(const std::vector<float>& actual, const std::vector<double>& gold);

// How the floats of an output are named: "[7]", or with a width "[1][2]", or with fields "[3].y".
struct Naming {
    std::size_t width = 0;
    std::vector<std::string> fields{};

    [[nodiscard]] std::string subscript(std::size_t index) const;
};

// A few lines on what went wrong in the output called `name`, or nothing if it passed.
std::string describe(const Comparison& comparison, const std::string& name,
                     const Naming& naming = {});

// Prints that description, and returns whether the comparison passed.
bool report(const Comparison& comparison, const std::string& name, const Naming& naming = {});

}  // namespace course
