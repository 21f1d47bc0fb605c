#include "gold.h"

#include <cstddef>

namespace lab6 {

std::vector<double> computeGold(const std::vector<float>& in, int height, int width) {
    std::vector<double> out(in.size());
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            out[std::size_t(column) * height + row] = in[std::size_t(row) * width + column];
        }
    }
    return out;
}

}  // namespace lab6
