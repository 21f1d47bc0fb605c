// Helpers for testing the reader on text, with no files involved.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "io/factors.h"

namespace test {

inline course::Factors factorsOf(const std::string& m, const std::string& n) {
    return course::chooseFactors(course::parseTable("M.txt", m), course::parseTable("N.txt", n));
}

// The message of the FileError that the action throws.
template <typename Action>
std::string errorOf(const Action& action) {
    try {
        action();
    } catch (const course::FileError& error) {
        return error.what();
    }
    return "(no error)";
}

inline std::string errorOf(const std::string& m, const std::string& n) {
    return errorOf([&] { factorsOf(m, n); });
}

// A matrix of halves, which can be read in one way only.
inline std::string plainMatrix(int height, int width) {
    std::string text =
        "# rows: " + std::to_string(height) + "\n# columns: " + std::to_string(width) + "\n";
    for (int i = 0; i < height * width; ++i) {
        text += "0.5\n";
    }
    return text;
}

// 1, 2, ... count.
inline std::vector<float> counting(int count) {
    std::vector<float> values(count);
    std::iota(values.begin(), values.end(), 1.0F);
    return values;
}

// The same as text, with so many to a line.
inline std::string countingText(int count, int perLine) {
    std::string text;
    for (int i = 1; i <= count; ++i) {
        text += std::to_string(i) + (i % perLine == 0 ? "\n" : " ");
    }
    return text;
}

inline void checkMatrix(const course::HostMatrix& matrix, int height, int width,
                        const std::vector<float>& elements) {
    CHECK(matrix.height == height);
    CHECK(matrix.width == width);
    CHECK(matrix.elements == elements);
}

}  // namespace test
