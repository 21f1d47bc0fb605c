#include "sim/exec/ops/format.h"

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "sim/exec/memory.h"
#include "sim/exec/ops/lanewise.h"

namespace sim {
namespace {

constexpr int kMaxFieldBytes = 1 << 16;

template <typename T>
std::string formatOne(const std::string& conversion, T value) {
    const int length =
        std::clamp(std::snprintf(nullptr, 0, conversion.c_str(), value), 0, kMaxFieldBytes);
    std::string text(static_cast<std::size_t>(length), '\0');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
}

bool isOneOf(char c, std::string_view set) {
    return set.find(c) != std::string_view::npos;
}

// `flags` runs from the % through the precision.
std::string convert(std::string flags, std::string_view size, char type,
                    FormatArguments& arguments) {
    for (std::size_t star = flags.find('*'); star != std::string::npos; star = flags.find('*')) {
        flags.replace(star, 1, std::to_string(static_cast<std::int32_t>(arguments.next(4))));
    }
    if (isOneOf(type, "aAeEfFgG")) {
        return formatOne(flags + type, fromBits<double>(arguments.next(8)));
    }
    if (type == 'p') {
        return formatOne(flags + type, pointerTo(arguments.next(8)));
    }
    if (type == 's') {
        const std::uint64_t address = arguments.next(8);
        return formatOne(flags + type,
                         address == 0 ? "(null)" : arguments.stringAt(address).c_str());
    }
    if (type != 'c' && size.find_first_of("lzjt") != std::string_view::npos) {
        return formatOne(flags + "ll" + type, static_cast<unsigned long long>(arguments.next(8)));
    }
    const std::string narrowing(type == 'c' ? "" : size);
    return formatOne(flags + narrowing + type, static_cast<unsigned>(arguments.next(4)));
}

}  // namespace

std::string format(const std::string& pattern, FormatArguments& arguments) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const std::size_t size =
            pattern[i] == '%' ? pattern.find_first_not_of("#+- .*0123456789", i + 1) : i;
        const std::size_t type = pattern[i] == '%' ? pattern.find_first_not_of("hlzjt", size) : i;
        if (type != i && type < pattern.size() && isOneOf(pattern[type], "cdiouxXpsaAeEfFgG")) {
            text += convert(pattern.substr(i, size - i),
                            std::string_view(pattern).substr(size, type - size), pattern[type],
                            arguments);
            i = type;
        } else {
            text += pattern[i];
            if (pattern.compare(i, 2, "%%") == 0) {
                ++i;
            }
        }
    }
    return text;
}

}  // namespace sim
