// A lab program's command line.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace course {

// The most floats in one input of labs 0 to 2, which is 1 GiB.
constexpr int kMaxVectorElements = 1 << 28;

// Input that cannot be tested. The message is ready to print.
struct InputError : std::runtime_error {
    using runtime_error::runtime_error;
};

// A mistake on the command line. The program's usage is printed after the message.
struct UsageError : InputError {
    using InputError::InputError;
};

struct Arguments {
    std::vector<std::string> operands;
    bool help = false;
    bool force = false;
};

// Throws a UsageError for an unknown option, as --force is unless `takesForce`. Leaves argv as is.
Arguments parseArguments(int argc, char** argv, bool takesForce);

// Throws a UsageError unless `text` is a whole number from 1 to kMaxVectorElements.
int parseSize(const std::string& text, const std::string& name);

}  // namespace course
