#include "runtime/arguments.h"

#include <getopt.h>

#include <cctype>
#include <charconv>

namespace course {
namespace {

std::string sizeRule() {
    return "a whole number from 1 to " + std::to_string(kMaxVectorElements);
}

// Explains the option that getopt_long has just rejected. `word` is the last one that it finished.
std::string describeBadOption(const std::string& word) {
    if (std::isdigit(static_cast<unsigned char>(optopt)) != 0) {
        return "A negative number is not allowed. A size is " + sizeRule() + ".";
    }
    const bool isLong = optopt == 0 || word.rfind("--", 0) == 0;
    return "Unknown option " + (isLong ? word : std::string{'-', static_cast<char>(optopt)}) + ".";
}

}  // namespace

Arguments parseArguments(int argc, char** argv, bool takesForce) {
    std::vector<option> options = {{"help", no_argument, nullptr, 'h'}};
    if (takesForce) {
        options.push_back({"force", no_argument, nullptr, 'f'});
    }
    options.push_back({});

    std::vector<char*> words(argv, argv + argc + 1);  // A copy, since getopt_long reorders it.
    optind = 0;
    opterr = 0;

    Arguments arguments;
    int letter = 0;
    while ((letter = getopt_long(argc, words.data(), "h", options.data(), nullptr)) != -1) {
        if (letter == 'h') {
            arguments.help = true;
        } else if (letter == 'f') {
            arguments.force = true;
        } else {
            throw UsageError(describeBadOption(words[optind - 1]));
        }
    }
    arguments.operands.assign(words.begin() + optind, words.begin() + argc);
    return arguments;
}

int parseSize(const std::string& text, const std::string& name) {
    int size = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, size);
    if (error != std::errc() || stop != end || size < 1 || size > kMaxVectorElements) {
        throw UsageError(name + " is \"" + text + "\". It must be " + sizeRule() + ".");
    }
    return size;
}

}  // namespace course
