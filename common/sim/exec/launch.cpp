#include "sim/exec/launch.h"

#include <algorithm>
#include <utility>

#include "sim/exec/device.h"
#include "sim/report/text.h"

namespace sim {

std::string Extent::nameAt(std::uint64_t index) const {
    const Extent place = at(index);
    if (z > 1) {
        return concat("(", place.x, ", ", place.y, ", ", place.z, ")");
    }
    return y > 1 ? concat("(", place.x, ", ", place.y, ")") : concat(place.x);
}

unsigned Launch::blocksPerMultiprocessor() const {
    constexpr std::uint64_t kSharedUnit = 128;
    const std::uint64_t warps = warpsPerBlock();
    const std::uint64_t sharedBytes = std::uint64_t{program->staticSharedBytes} +
                                      dynamicSharedBytes + device::kReservedSharedBytes;
    const std::uint64_t sharedUnits = (sharedBytes + kSharedUnit - 1) / kSharedUnit;
    return static_cast<unsigned>(
        std::min({std::uint64_t{device::kMultiprocessorBlocks},
                  device::kMultiprocessorThreads / kWarpSize / warps,
                  std::max<std::uint64_t>(
                      device::kMultiprocessorSharedBytes / kSharedUnit / sharedUnits, 1)}));
}

unsigned Launch::blocksOnDevice() const {
    return multiprocessors * blocksPerMultiprocessor();
}

std::string Launch::nameThread(std::uint64_t blockIndex, unsigned thread) const {
    return concat("thread ", block.nameAt(thread), " of block ", grid.nameAt(blockIndex));
}

void Results::append(Results& later) {
    if (fault == Fault::kNone) {
        fault = later.fault;
    }
    hasCutBlock = hasCutBlock || later.hasCutBlock;
    findings.append(later.findings);
    for (std::size_t site = 0; site < later.counters.size(); ++site) {
        counters[site] += later.counters[site];
        later.counters[site] = {};
    }
    effort.addSideBySide(later.effort);
    later.effort = {};
    tileWork += std::exchange(later.tileWork, 0);
    printed.append(later.printed, 0, kMaxPrintedBytes - printed.size());
    printedErrors += later.printedErrors;
    later.printed.clear();
    later.printedErrors.clear();
}

}  // namespace sim
