#include "gold.h"

#include <cstddef>

namespace lab9 {

std::vector<unsigned> computeGold(const std::vector<unsigned>& in) {
    std::vector<unsigned> out(in.size());
    unsigned sum = 0;
    for (std::size_t i = 0; i < in.size(); ++i) {
        sum += in[i];
        out[i] = sum;
    }
    return out;
}

}  // namespace lab9
