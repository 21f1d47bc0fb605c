// How the runner passes on what a submission prints.
#pragma once

#include <cstddef>

namespace grader {

// The grader shows this much of it, and only counts the rest. It says so by setting the variable,
// which it does not for a debugger.
constexpr std::size_t kKeptOutputBytes = 64U << 10;
constexpr const char* kOutputIsCutVariable = "LAB_OUTPUT_IS_CUT";

// Has stdout write each line at once, so that a crash loses nothing that was printed. Past what the
// grader keeps, it writes whole blocks: a printf in an endless loop then reaches its limit in a
// second, and not in ten.
void preparePrinting();

}  // namespace grader
