#include "grader/run/compiler_output.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "grader/run/compile_advice.h"

namespace grader {
namespace {

bool contains(const std::string& text, const char* part) {
    return text.find(part) != std::string::npos;
}

// A record is a line, and the indented ones after it.
std::vector<std::string> recordsIn(const std::string& output) {
    std::vector<std::string> records;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (!records.empty() && line.rfind(' ', 0) == 0) {
            records.back() += "\n" + line;
        } else if (!line.empty()) {
            records.push_back(line);
        }
    }
    return records;
}

// nvcc writes "file(12): error: ...", and the host's compiler "file:12:5: error: ...".
void readCompilerError(const std::string& record, const Submission& submission, Findings& errors) {
    const std::string line = record.substr(0, record.find('\n'));
    std::string file = std::filesystem::path(submission.path()).filename();
    // mk/compile_any_name.sh compiles a copy, with these taken out of its name.
    const auto isSpecial = [](char c) { return std::strchr("\"$`\\,", c) != nullptr; };
    std::replace_if(file.begin(), file.end(), isSpecial, '_');
    std::size_t mark = std::string::npos;
    for (const char* word : {": error", ": fatal error", ": catastrophic error"}) {
        mark = std::min(mark, line.find(word));
    }
    if (mark == std::string::npos || line.rfind("collect2", 0) == 0) {
        return;
    }
    Finding& error = errors.emplace_back(Finding{"compile-error", line.substr(mark + 2)});
    if (const std::size_t name = line.rfind(file, mark); name != std::string::npos) {
        error.line = static_cast<int>(std::strtol(&line[name + file.size() + 1], nullptr, 10));
    }
    const std::string advice = adviceOnCompileError(record, submission.line(error.line));
    if (!advice.empty()) {
        error.message.erase(error.message.find_last_not_of(' ') + 1);
        error.message += ". " + advice;
    }
}

void readLinkerError(const std::string& line, const Spec& lab, Findings& errors) {
    const std::size_t mark =
        std::min(line.find("undefined reference to"), line.find("multiple definition of"));
    if (mark == std::string::npos) {
        return;
    }
    std::string message = line.substr(mark, line.find(';', mark) - mark) + ".";
    const auto isNamed = [&](const std::string& name) { return contains(message, name.c_str()); };
    if (std::any_of(lab.launchFunctions.begin(), lab.launchFunctions.end(), isNamed)) {
        message += " Define it with exactly the name and the types that the lab's header declares.";
    }
    errors.push_back({"compile-error", message});
}

}  // namespace

Findings errorsIn(const std::string& output, const Submission& submission, const Spec& lab) {
    Findings errors;
    for (const std::string& record : recordsIn(output)) {
        readCompilerError(record, submission, errors);
        readLinkerError(record.substr(0, record.find('\n')), lab, errors);
    }
    return errors;
}

std::string withoutNoise(const std::string& output) {
    std::string kept;
    for (const std::string& record : recordsIn(output)) {
        const std::string line = record.substr(0, record.find('\n'));
        // The linker's lines name the build's own files, and errorsIn rewords its errors. nvcc's
        // notes list every overload that did not fit.
        const bool isNoise = contains(line, ": note #") ||
                             contains(line, " in the compilation of ") ||
                             line.rfind("Remark: ", 0) == 0 || contains(line, "(.text") ||
                             contains(line, "ld: ") || line.rfind("collect2", 0) == 0;
        if (!isNoise) {
            kept += record + "\n";
        }
    }
    return kept;
}

}  // namespace grader
