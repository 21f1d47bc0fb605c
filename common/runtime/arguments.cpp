#include "runtime/arguments.h"

#include <getopt.h>

#include <charconv>

namespace course {
namespace {

// Past every letter, so that a rejected long option can be told from a short one.
enum LongOption { kHelp = 256, kKnown };

// Explains the option that getopt_long has just rejected. `word` is the last one that it finished.
std::string describeBadOption(const std::string& word) {
    const bool isLong = optopt == 0 || optopt >= kHelp;
    if (optopt >= '0' && optopt <= '9') {
        return "A negative number is not allowed. No size is outside the range from 1 to " +
               std::to_string(kMaxVectorElements) + ".";
    }
    return "Unknown option " + (isLong ? word : std::string{'-', static_cast<char>(optopt)}) + ".";
}

}  // namespace

Arguments parseArguments(int argc, char** argv, const std::vector<Option>& known) {
    std::vector<option> options = {{"help", no_argument, nullptr, kHelp}};
    for (const Option& each : known) {
        options.push_back(
            {each.name, each.takesValue ? required_argument : no_argument, nullptr, kKnown});
    }
    options.push_back({});

    std::vector<char*> words(argv, argv + argc + 1);  // A copy, since getopt_long reorders it.
    optind = 0;
    opterr = 0;

    Arguments arguments;
    int code = 0;
    int index = 0;
    while ((code = getopt_long(argc, words.data(), ":h", options.data(), &index)) != -1) {
        if (code == 'h' || code == kHelp) {
            arguments.help = true;
        } else if (code == kKnown) {
            arguments.options[options[index].name] = optarg != nullptr ? optarg : "";
        } else if (code == ':') {
            throw UsageError(std::string(words[optind - 1]) + " needs a value.");
        } else {
            throw UsageError(describeBadOption(words[optind - 1]));
        }
    }
    arguments.operands.assign(words.begin() + optind, words.begin() + argc);
    return arguments;
}

int parseSize(const std::string& text, const std::string& name, int most, int least) {
    int size = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, size);
    if (error != std::errc() || stop != end || size < least || size > most) {
        throw UsageError(name + " is \"" + text + "\". It must be a whole number from " +
                         std::to_string(least) + " to " + std::to_string(most) + ".");
    }
    return size;
}

}  // namespace course
