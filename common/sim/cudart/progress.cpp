#include "sim/cudart/progress.h"

#include <unistd.h>

#include <cstdio>

#include "sim/report/text.h"

namespace sim {

using namespace std::chrono_literals;

Progress::Progress(std::string kernel, std::uint64_t blocks)
    : kernel_(std::move(kernel)), blocks_(blocks), start_(Clock::now()), due_(start_ + 2s) {}

Progress::~Progress() {
    if (isLineOpen_) {
        std::fputs("\r\033[K", stderr);
    }
}

// A terminal gets one line that is rewritten; a log gets a new one now and then.
void Progress::show(std::uint64_t blocksDone) {
    const Clock::time_point now = Clock::now();
    if (now < due_) {
        return;
    }
    isLineOpen_ = isatty(STDERR_FILENO) != 0;
    due_ = now + (isLineOpen_ ? 250ms : 10s);
    const std::string line =
        concat("Simulating ", kernel_, ": ", blocksDone, " of ", counted(blocks_, "block"),
               " after ", (now - start_) / 1s, " s");
    std::fputs((isLineOpen_ ? concat("\r\033[K", line) : line + "\n").c_str(), stderr);
}

}  // namespace sim
