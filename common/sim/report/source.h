// Places in the program's source: lines of kernels, and the host code that made a call.
#pragma once

#include <array>
#include <string>

namespace sim {

struct SourceLine {
    std::string file;  // empty when unknown
    int line = 0;

    // False for headers of the toolkit and the standard library, and when the place is unknown.
    [[nodiscard]] bool isUsers() const;
    // "matrix_multiply.cu:21"
    [[nodiscard]] std::string brief() const;
    // The line as it stands in the file now, trimmed; empty when the file cannot be read.
    [[nodiscard]] std::string text() const;

    bool operator==(const SourceLine& other) const {
        return line == other.line && file == other.file;
    }
    bool operator<(const SourceLine& other) const {
        return file != other.file ? file < other.file : line < other.line;
    }
};

// The host's call stack at one moment. Taking it is cheap; only a finding asks for its line.
class CallStack {
public:
    static CallStack here();
    // From a signal handler: the stack of the code that was interrupted.
    static CallStack interrupted();

    // The innermost call made from the user's own source. It needs -g, and addr2line, which comes
    // with the compiler.
    [[nodiscard]] SourceLine userLine() const;

    bool operator<(const CallStack& other) const { return frames_ < other.frames_; }

private:
    std::array<void*, 24> frames_{};
};

}  // namespace sim
