// One pixel of the answer, worked out on the device in the plainest way.
#pragma once

#include <cstddef>

namespace lab7 {

template <typename Real>
struct Filtered {
    const float* image;
    const float* filter;
    int height;
    int width;
    int radius;

    __device__ Real operator()(std::size_t pixel) const {
        const int row = pixel / width;
        const int column = pixel % width;
        Real sum = 0;
        const float* weight = filter;
        for (int y = row - radius; y <= row + radius; ++y) {
            for (int x = column - radius; x <= column + radius; ++x, ++weight) {
                if (y >= 0 && y < height && x >= 0 && x < width) {
                    sum += Real{*weight} * image[std::size_t(y) * width + x];
                }
            }
        }
        return sum;
    }
};

}  // namespace lab7
