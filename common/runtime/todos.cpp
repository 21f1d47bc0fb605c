#include "runtime/todos.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <sstream>
#include <string>

namespace course {
namespace {

// The number in a line that starts, after its indentation, with `before`, a number and `after`.
std::optional<int> markedNumber(std::string_view line, std::string_view before, char after) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (line.substr(0, before.size()) != before) {
        return std::nullopt;
    }
    int number = 0;
    const char* end = line.data() + line.size();
    const auto [stop, error] = std::from_chars(line.data() + before.size(), end, number);
    if (error != std::errc() || stop == end || *stop != after) {
        return std::nullopt;
    }
    return number;
}

// `inComment` carries an unfinished block comment from one line to the next.
bool hasCode(std::string_view line, bool& inComment) {
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view pair = line.substr(i, 2);
        if (pair == (inComment ? "*/" : "/*")) {
            inComment = !inComment;
            ++i;
        } else if (!inComment && std::isspace(static_cast<unsigned char>(line[i])) == 0) {
            return pair != "//";
        }
    }
    return false;
}

}  // namespace

std::vector<Todo> findOpenTodos(std::string_view source) {
    std::vector<Todo> open;
    std::optional<Todo> current;
    bool inComment = false;

    std::istringstream lines{std::string(source)};
    std::string line;
    for (int lineNumber = 1; std::getline(lines, line); ++lineNumber) {
        if (const auto number = markedNumber(line, "// TODO ", ':')) {
            current = Todo{*number, lineNumber};
            inComment = false;
        } else if (current && markedNumber(line, "// End of TODO ", '.') == current->number) {
            open.push_back(*current);
            current.reset();
        } else if (hasCode(line, inComment)) {
            current.reset();
        }
    }
    return open;
}

}  // namespace course
