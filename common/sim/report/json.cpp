#include "sim/report/json.h"

#include <cmath>
#include <sstream>

#include "sim/report/text.h"

namespace sim {
namespace {

// In bytes, of the well-formed UTF-8 character that starts the text, or 0.
std::size_t characterLength(std::string_view text) {
    const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    if (byte(0) < 0x80) {
        return 1;
    }
    const std::size_t length = byte(0) >= 0xf0 ? 4 : byte(0) >= 0xe0 ? 3 : 2;
    if (byte(0) < 0xc2 || byte(0) > 0xf4 || text.size() < length) {
        return 0;
    }
    std::uint32_t code = byte(0) & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xc0U) != 0x80) {
            return 0;
        }
        code = code << 6 | (byte(i) & 0x3fU);
    }
    const std::uint32_t least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0x80;
    return code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

std::string quoted(std::string_view text) {
    std::string json = "\"";
    while (!text.empty()) {
        const std::size_t length = characterLength(text);
        if (length == 0) {
            json += "\\ufffd";
        } else if (const auto c = static_cast<unsigned char>(text[0]); c < ' ') {
            json += (c < 0x10 ? "\\u000" : "\\u00") + hex(c).substr(2);
        } else {
            json += concat(c == '"' || c == '\\' ? "\\" : "", text.substr(0, length));
        }
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return json + "\"";
}

}  // namespace

JsonObject& JsonObject::add(std::string_view key, const std::string& json) {
    members_ += concat(members_.empty() ? "" : ", ", quoted(key), ": ", json);
    return *this;
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
    return add(key, quoted(value));
}

JsonObject& JsonObject::number(std::string_view key, std::uint64_t value) {
    return add(key, std::to_string(value));
}

JsonObject& JsonObject::real(std::string_view key, double value) {
    std::ostringstream digits;
    digits.imbue(std::locale::classic());  // whatever the simulated program has chosen
    digits << value;
    return add(key, std::isfinite(value) ? digits.str() : "null");
}

JsonObject& JsonObject::object(std::string_view key, const JsonObject& value) {
    return add(key, value.str());
}

JsonObject& JsonObject::flag(std::string_view key, bool value) {
    return add(key, value ? "true" : "false");
}

JsonObject& JsonObject::array(std::string_view key, const std::vector<std::string>& items) {
    std::string json;
    for (const std::string& item : items) {
        json += (json.empty() ? "" : ", ") + item;
    }
    return add(key, "[" + json + "]");
}

JsonObject placed(const SourceLine& line) {
    JsonObject object;
    object.text("file", line.fileName()).number("line", line.line);
    return object;
}

}  // namespace sim
