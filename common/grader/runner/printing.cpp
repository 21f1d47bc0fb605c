#include "grader/runner/printing.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

namespace grader {
namespace {

struct Printed {
    std::size_t written = 0;
    std::string waiting;
};

ssize_t passOn(void* cookie, const char* text, std::size_t count) {
    auto& [written, waiting] = *static_cast<Printed*>(cookie);
    waiting.append(text, count);
    while (!waiting.empty() && (written < kKeptOutputBytes || waiting.size() >= kKeptOutputBytes)) {
        const ssize_t taken = write(STDOUT_FILENO, waiting.data(), waiting.size());
        if (taken <= 0) {
            waiting.clear();
            return 0;
        }
        written += taken;
        waiting.erase(0, taken);
    }
    return static_cast<ssize_t>(count);
}

}  // namespace

void preparePrinting() {
    if (std::getenv(kOutputIsCutVariable) != nullptr) {
        // Never freed, since a static object's destructor may still print.
        stdout = fopencookie(new Printed, "w", {nullptr, passOn, nullptr, nullptr});
    }
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

}  // namespace grader
