#include "gold.h"

#include <algorithm>

namespace lab10 {

std::vector<unsigned> computeGold(std::vector<unsigned> keys) {
    std::sort(keys.begin(), keys.end());
    return keys;
}

}  // namespace lab10
