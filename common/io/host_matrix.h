#pragma once

#include <vector>

namespace course {

// A dense, row-major matrix in host memory.
struct HostMatrix {
    int height = 0;
    int width = 0;
    std::vector<float> elements;
};

}  // namespace course
