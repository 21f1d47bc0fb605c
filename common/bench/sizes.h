// Sizes as SIZES= and the tables write them: 1024, or 4096x64x4096.
#pragma once

#include <climits>
#include <string>
#include <vector>

namespace course {

// The least and the most that one side of a size may be.
struct SideRange {
    int least = 1;
    int most = INT_MAX;
};

// Reads sizes between spaces, each with a number for every side. Throws an InputError.
std::vector<std::vector<int>> parseSizes(const std::string& text,
                                         const std::vector<std::string>& sideNames,
                                         const std::vector<SideRange>& ranges = {});

std::string sizeText(const std::vector<int>& sides);

}  // namespace course
