// Writes the few JSON objects that the simulator sends out. It must build with no library.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/report/source.h"

namespace sim {

class JsonObject {
public:
    // Bytes that are not UTF-8, as from a source file in Latin-1, become U+FFFD.
    JsonObject& text(std::string_view key, std::string_view value);
    JsonObject& number(std::string_view key, std::uint64_t value);
    // To six figures.
    JsonObject& real(std::string_view key, double value);
    JsonObject& object(std::string_view key, const JsonObject& value);
    JsonObject& flag(std::string_view key, bool value);
    // These two take values that are JSON already.
    JsonObject& array(std::string_view key, const std::vector<std::string>& items);
    JsonObject& add(std::string_view key, const std::string& json);

    // On one line.
    [[nodiscard]] std::string str() const { return "{" + members_ + "}"; }

private:
    std::string members_;
};

// An object with the line's `file`, without its folder, and `line`.
JsonObject placed(const SourceLine& line);

}  // namespace sim
