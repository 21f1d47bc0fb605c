// Runs a program as a user would, and keeps what it printed.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace test {

struct Outcome {
    int status = 0;  // As a shell gives it: 128 + n after signal n, 127 for no such program.
    std::string out;
    std::string err;
};

struct RunOptions {
    std::filesystem::path directory = {};                 // Empty for the tests' own.
    std::map<std::string, std::string> environment = {};  // Added to the tests' own.
};

// The words reach the program as they are, with no shell in between. Its input is empty.
Outcome run(const std::vector<std::string>& command, const RunOptions& options = {});

}  // namespace test
