// Files of any kind, read or written whole. Every function here reports failure by throwing
// FileError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_error.h"

namespace course {

// The bytes of a file or a pipe, which may hold at most kMaxFileBytes.
std::string readFile(const std::string& path);

// Refuses, before any time is spent computing, a path that cannot or must not be written.
void checkOutputPath(const std::string& path, const std::vector<std::string>& inputs);

// What to do when the output file is already there.
enum class Existing : std::uint8_t { kReplace, kKeepIfDifferent };

// A file is never left half written. `advice` ends the message about a file that is kept.
void writeFile(const std::string& path, std::string_view bytes, Existing existing,
               const std::string& advice = "Choose another name, or add --force to replace it.");

}  // namespace course
