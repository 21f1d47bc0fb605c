// The baseline: a plain loop on one core.
#include <fstream>

#include "runtime/timers.h"
#include "timed_add.h"

namespace {

std::string cpuName() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);) {
        if (line.rfind("model name", 0) == 0) {
            return line.substr(line.find(':') + 2);
        }
    }
    return "the CPU";
}

}  // namespace

void compare::start(char** /*argv*/) {}

compare::Split compare::add(Vectors& vectors) {
    Split split{"one core of " + cpuName()};
    course::WallTimer timer;
    for (std::size_t i = 0; i < vectors.c.size(); ++i) {
        vectors.c[i] = vectors.a[i] + vectors.b[i];
    }
    split.kernel = timer.lap();
    return split;
}
