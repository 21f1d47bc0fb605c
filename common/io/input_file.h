#pragma once

#include <string>

namespace course {

// The bytes of a text file or a pipe. Throws FileError as soon as they prove not to be text, or to
// be more than kMaxFileBytes.
std::string readTextFile(const std::string& path);

}  // namespace course
