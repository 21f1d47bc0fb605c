// Finds the TODOs that a student has not started. They shape the message of a failed run, and
// never decide a verdict.
#pragma once

#include <string_view>
#include <vector>

namespace course {

struct Todo {
    int number;
    int line;
};

// A TODO is open when only blank lines and comments stand between its first line and its end mark.
std::vector<Todo> findOpenTodos(std::string_view source);

}  // namespace course
