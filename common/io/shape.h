#pragma once

#include <cstddef>
#include <string>

namespace course {

struct Shape {
    int height = 0;
    int width = 0;

    std::size_t count() const { return static_cast<std::size_t>(height) * width; }
    std::string text() const { return std::to_string(height) + "x" + std::to_string(width); }
};

}  // namespace course
