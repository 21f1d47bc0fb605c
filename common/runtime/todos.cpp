#include "runtime/todos.h"

#include <cctype>
#include <cstdio>
#include <optional>
#include <sstream>
#include <string>

namespace course {
namespace {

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
        int number = 0;
        char mark = 0;
        if (std::sscanf(line.c_str(), " // TODO %4d%c", &number, &mark) == 2 && mark == ':') {
            current = Todo{number, lineNumber};
            inComment = false;
        } else if (std::sscanf(line.c_str(), " // End of TODO %4d", &number) == 1) {
            if (current && current->number == number) {
                open.push_back(*current);
            }
            current.reset();
        } else if (hasCode(line, inComment)) {
            current.reset();
        }
    }
    return open;
}

}  // namespace course
