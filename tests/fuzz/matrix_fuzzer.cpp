// A libFuzzer target for the matrix reader, which `make fuzz` runs.
// Any text must give a FileError, or factors that conform and that read back once written.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "io/factors.h"
#include "io/matrix_text.h"

namespace {

course::Factors factorsOf(std::string_view m, std::string_view n) {
    return course::chooseFactors(course::parseTable("M", m), course::parseTable("N", n));
}

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

bool isComplete(const course::HostMatrix& matrix) {
    return !matrix.elements.empty() &&
           matrix.elements.size() == static_cast<std::size_t>(matrix.height) * matrix.width;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // A '|' parts M from N. Without one, the text is both.
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    const std::size_t bar = text.find('|');
    course::Factors factors;
    try {
        factors = factorsOf(text.substr(0, bar), text.substr(bar == text.npos ? 0 : bar + 1));
    } catch (const course::FileError& error) {
        require(!std::string_view(error.what()).empty());
        return 0;
    }
    require(isComplete(factors.m) && isComplete(factors.n) && factors.m.width == factors.n.height);

    const std::string m = course::formatMatrix(factors.m);
    const std::string n = course::formatMatrix(factors.n);
    const course::Factors again = factorsOf(m, n);
    require(course::formatMatrix(again.m) == m && course::formatMatrix(again.n) == n);
    return 0;
}
