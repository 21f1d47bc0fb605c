#include "gold.h"

#include <algorithm>
#include <cstddef>

namespace lab7 {

std::vector<double> computeGold(const std::vector<float>& image, const std::vector<float>& filter,
                                int height, int width, int radius) {
    const int side = 2 * radius + 1;
    std::vector<double> out(image.size());
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            // The pixels outside add nothing, so the loops cover only those inside.
            const int lastY = std::min(row + radius, height - 1);
            const int lastX = std::min(column + radius, width - 1);
            double sum = 0;
            for (int y = std::max(row - radius, 0); y <= lastY; ++y) {
                for (int x = std::max(column - radius, 0); x <= lastX; ++x) {
                    const double weight = filter[(y - row + radius) * side + x - column + radius];
                    sum += weight * image[std::size_t(y) * width + x];
                }
            }
            out[std::size_t(row) * width + column] = sum;
        }
    }
    return out;
}

}  // namespace lab7
