#include "io/matrix_text.h"

#include <array>
#include <charconv>
#include <string_view>

namespace course {

std::string formatMatrix(const HostMatrix& matrix) {
    std::string text;
    std::array<char, 32> buffer{};
    int column = 0;
    for (const float value : matrix.elements) {
        const char* end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr;
        const std::string_view number(buffer.data(), end - buffer.data());
        text += number;
        // With a point in every whole number, no first row can pass for a shape or for titles.
        if (number.find_first_not_of("-0123456789") == std::string_view::npos) {
            text += ".0";
        }
        column = (column + 1) % matrix.width;
        text += column == 0 ? '\n' : ' ';
    }
    return text;
}

}  // namespace course
