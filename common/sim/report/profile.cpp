#include "sim/report/profile.h"

namespace sim {

Profile& Profile::operator+=(const Profile& later) {
    kernel = later.kernel;
    instance = later.instance;
    registers = later.registers;
    whyNoRegisters = later.whyNoRegisters;
    launches += later.launches;
    threads += later.threads;
    blocks += later.blocks;
    grid = later.grid;
    block = later.block;
    effort.addAfter(later.effort);
    widensFloats = later.widensFloats;
    isLibrary = later.isLibrary;
    callLine = callLine > 0 ? callLine : later.callLine;
    if (prediction && later.prediction) {
        *prediction += *later.prediction;
    } else {
        prediction = later.prediction;
    }
    for (const auto& [line, counters] : later.lines) {
        lines[line] += counters;
    }
    return *this;
}

Counters Profile::total() const {
    Counters sum;
    for (const auto& [line, counters] : lines) {
        sum += counters;
    }
    return sum;
}

}  // namespace sim
