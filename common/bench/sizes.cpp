#include "bench/sizes.h"

#include <algorithm>
#include <climits>
#include <sstream>

#include "runtime/arguments.h"

namespace course {
namespace {

std::string joined(const std::vector<std::string>& words, const char* between) {
    std::string text;
    for (const std::string& word : words) {
        text += (text.empty() ? "" : between) + word;
    }
    return text;
}

std::vector<int> parseSides(const std::string& size, const std::vector<std::string>& sideNames,
                            std::vector<SideRange> ranges) {
    ranges.resize(sideNames.size());
    std::vector<int> example(ranges.size());
    std::transform(ranges.begin(), ranges.end(), example.begin(),
                   [](SideRange range) { return std::min(range.most, 1024); });
    const std::size_t crosses = std::count(size.begin(), size.end(), 'x');
    if (crosses + 1 != sideNames.size()) {
        throw InputError("SIZES= has \"" + size + "\", but a size of this lab is " +
                         joined(sideNames, " x ") + ", as in " + sizeText(example) + ".");
    }
    std::vector<int> sides;
    std::istringstream parts(size);
    for (const std::string& name : sideNames) {
        std::string part;
        std::getline(parts, part, 'x');
        const SideRange range = ranges[sides.size()];
        sides.push_back(part == "0" && range.least == 0
                            ? 0
                            : parseSize(part, "In SIZES=, " + name, range.most));
    }
    return sides;
}

}  // namespace

std::vector<std::vector<int>> parseSizes(const std::string& text,
                                         const std::vector<std::string>& sideNames,
                                         const std::vector<SideRange>& ranges) {
    std::vector<std::vector<int>> sizes;
    std::istringstream words(text);
    for (std::string size; words >> size;) {
        sizes.push_back(parseSides(size, sideNames, ranges));
    }
    return sizes;
}

std::string sizeText(const std::vector<int>& sides) {
    std::vector<std::string> words(sides.size());
    std::transform(sides.begin(), sides.end(), words.begin(),
                   [](int side) { return std::to_string(side); });
    return joined(words, "x");
}

}  // namespace course
