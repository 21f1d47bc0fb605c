#include "gold.h"

namespace lab8 {

std::vector<double> computeGold(const std::vector<std::uint8_t>& bytes) {
    std::vector<unsigned> counts(kBinCount);
    for (const std::uint8_t value : bytes) {
        ++counts[value];
    }
    return {counts.begin(), counts.end()};
}

}  // namespace lab8
