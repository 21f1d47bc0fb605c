// A lab program's command line.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace course {

// The most floats in one input of a lab on vectors, which is 1 GiB.
constexpr int kMaxVectorElements = 1 << 28;

// Input that cannot be tested. The message is ready to print.
struct InputError : std::runtime_error {
    using runtime_error::runtime_error;
};

// A mistake on the command line. The program's usage is printed after the message.
struct UsageError : InputError {
    using InputError::InputError;
};

// A long option, such as --force.
struct Option {
    const char* name;
    bool takesValue = false;
};

struct Arguments {
    std::vector<std::string> operands;
    std::map<std::string, std::string> options;  // those that were given, and their values
    bool help = false;

    [[nodiscard]] bool has(const std::string& option) const { return options.count(option) != 0; }
};

// Throws a UsageError for any option but --help and the known ones. Leaves argv as it is.
Arguments parseArguments(int argc, char** argv, const std::vector<Option>& known);

// Throws a UsageError unless `text` is a whole number from `least` to `most`.
int parseSize(const std::string& text, const std::string& name, int most = kMaxVectorElements,
              int least = 1);

}  // namespace course
