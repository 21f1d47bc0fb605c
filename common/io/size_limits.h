#pragma once

#include <cstddef>
#include <string>

namespace course {

// The most numbers in one matrix, read or computed.
constexpr std::size_t kMaxElements = std::size_t{4096} * 4096;

// Room for that many numbers at the 26 characters each that numpy.savetxt spends.
constexpr std::size_t kMaxFileBytes = std::size_t{512} << 20;

inline std::string elementLimitText() {
    return "the limit of " + std::to_string(kMaxElements) + " numbers (4096x4096) in a matrix";
}

}  // namespace course
