#include "io/messages.h"

namespace course {

FileError errorAt(const std::string& file, int line, const std::string& cause) {
    return FileError{file + ":" + std::to_string(line) + ": " + cause};
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t kMostShown = 32;
    constexpr std::string_view kHexDigits = "0123456789ABCDEF";
    std::string shown = "'";
    for (const char character : text.substr(0, kMostShown)) {
        const auto byte = static_cast<unsigned char>(character);
        if (byte >= ' ' && byte <= '~') {
            shown += character;
        } else {
            shown += {'\\', 'x', kHexDigits[byte / 16], kHexDigits[byte % 16]};
        }
    }
    return shown + (text.size() > kMostShown ? "...'" : "'");
}

std::string numbersText(std::size_t count) {
    return std::to_string(count) + (count == 1 ? " number" : " numbers");
}

std::string shapeCommentsText(Shape shape) {
    return "the lines '# rows: " + std::to_string(shape.height) +
           "' and '# columns: " + std::to_string(shape.width) + "'";
}

}  // namespace course
