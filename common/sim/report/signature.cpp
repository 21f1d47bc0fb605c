#include "sim/report/signature.h"

#include <algorithm>
#include <cctype>

namespace sim {
namespace {

constexpr int kMaxLines = 24;

bool isInName(char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string codeFrom(SourceLine line) {
    std::string code;
    for (int i = 0; i < kMaxLines && code.find('{') == std::string::npos; ++i, ++line.line) {
        const std::string text = line.text();
        code += " " + text.substr(0, text.find("//"));
    }
    for (std::size_t at = 0; (at = code.find("/*", at)) != std::string::npos;) {
        code.replace(at, std::min(code.find("*/", at + 2), code.size()) + 2 - at, " ");
    }
    return code;
}

}  // namespace

// A parameter's name is its last word outside brackets and before any default value.
std::vector<std::string> parameterNames(const SourceLine& line, const std::string& kernel) {
    const std::string code = codeFrom(line);
    std::vector<std::string> names;
    std::string word;
    int depth = 0;
    bool isInList = false;
    bool isInDefault = false;
    for (std::size_t i = 1; i < code.size(); ++i) {
        const char c = code[i];
        if (isInName(c) && depth == 0 && !isInDefault) {
            if (!isInName(code[i - 1])) {
                word.clear();
            }
            word += c;
        } else if (!isInList) {
            isInList = c == '(' && word == kernel;
        } else if (depth == 0 && (c == ',' || c == ')')) {
            names.push_back(word);
            isInDefault = false;
            if (c == ')') {
                return names;
            }
        } else if (c == '(' || c == '[' || c == '<') {
            ++depth;
        } else if (c == ')' || c == ']' || c == '>') {
            --depth;
        } else if (c == '=' && depth == 0) {
            isInDefault = true;
        }
    }
    return {};
}

}  // namespace sim
