// Finds the PTX in what nvcc embeds in a program.
#pragma once

#include <string_view>

namespace sim::ptx {

// Takes the pointer that __cudaRegisterFatBinary receives, and returns the newest uncompressed PTX
// that a device of `capability` (80 for 8.0) can run. Throws ParseError when there is none.
std::string_view embeddedPtx(const void* wrapper, unsigned capability);

}  // namespace sim::ptx
