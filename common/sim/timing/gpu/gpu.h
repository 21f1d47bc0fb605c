// All that the timing model knows of one GPU. It comes from a file in data/gpus, which says beside
// each figure how it was got. Latencies and costs are in cycles of an SM's clock.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sim::timing {

// Each SM has this many warp schedulers, which share its arithmetic units equally.
inline constexpr unsigned kSchedulers = 4;

struct Gpu {
    std::string id;    // "h100"
    std::string name;  // as the driver gives it
    bool isMeasured = false;

    double capability = 0;  // 90 for 9.0
    double sms = 0;
    double clockMegahertz = 0;
    double threadsPerSm = 0;
    double blocksPerSm = 0;
    double registersPerSm = 0;
    double sharedBytesPerSm = 0;
    double reservedSharedBytes = 0;  // the system's share, a block
    double l1Bytes = 0;              // with the part that serves as shared memory
    double l2Bytes = 0;
    double dramPeakGigabytes = 0;  // a second, at the pins

    // Results that one SM gives in a cycle.
    double fp32Lanes = 0;
    double fp64Lanes = 0;
    double halfLanes = 0;
    double integerLanes = 0;
    double multiplyLanes = 0;
    double wideMultiplyLanes = 0;
    double specialLanes = 0;
    double intToFloatLanes = 0;
    double convertDoubleLanes = 0;
    double tensorFlops = 0;     // of mma on halves
    double warpgroupFlops = 0;  // of wgmma
    // Work that fills two units takes this many times as long as either part alone.
    double twoBusyUnits = 0;

    double arithmeticLatency = 0;
    double fp64Latency = 0;
    double specialLatency = 0;
    double tensorLatency = 0;
    double branchLatency = 0;
    double barrierLatency = 0;
    double barrierPerWarp = 0;
    double fenceLatency = 0;

    double sharedLatency = 0;
    double sharedSwapLatency = 0;  // one round of the compare-and-swap loop of a float atomic
    double sharedSwapCycles = 0;   // that such a round keeps shared memory busy
    double sharedSwapRetries = 0;  // rounds an update, for each warp that wants its address
    double constantCycles = 0;     // for each different address of a request
    double matchCycles = 0;        // for each different value

    double l1Latency = 0;
    double l1LinesPerCycle = 0;
    double l1ScatteredLinesPerCycle = 0;  // whose tags collide by chance
    // Between one SM and L2, when the others are idle.
    double portReadSector = 0;
    double portWriteSector = 0;
    double portLine = 0;

    double l2Latency = 0;
    double l2Copies = 0;  // of a line, on average: each half of L2 may keep its own
    // When all the SMs are at it, each pays this for a request of one sector, or of a whole line.
    double l2ReadSector = 0;
    double l2ReadLine = 0;
    double l2WriteSector = 0;
    double l2WriteLine = 0;
    double l2FillLine = 0;  // on top of that, if it comes from DRAM
    double l2AtomicSector = 0;
    double atomicLatency = 0;
    // Between two updates of one address.
    double atomicIntegerCycles = 0;
    double atomicFloatCycles = 0;

    double dramLatency = 0;
    double dramLatencySpread = 0;  // from the nearest line to the farthest
    double dramQueueing = 0;       // the wait when it is half busy
    double dramEfficiency = 0;
    // A lone access takes as long as streaming this many bytes.
    double dramLoneReadBytes = 0;
    double dramLoneWriteBytes = 0;

    double blockInterval = 0;    // between the starts of two blocks on one SM
    double blockTurnaround = 0;  // from the end of one to the start of the next in its place
    double blockTurnaroundPerWarp = 0;

    // These are in microseconds, and the rates in GB/s.
    double eventMicroseconds = 0;   // between two events with nothing in between
    double launchMicroseconds = 0;  // that an empty kernel adds
    double memsetMicroseconds = 0;
    double copyMicroseconds = 0;
    double hostCallMicroseconds = 0;
    double hostWaitMicroseconds = 0;
    double toDeviceGigabytes = 0;
    double toHostGigabytes = 0;
    double bothWaysGigabytes = 0;
    double pageableToDeviceGigabytes = 0;
    double pageableToHostGigabytes = 0;
    double copyEngines = 0;

    [[nodiscard]] double dramGigabytes() const { return dramPeakGigabytes * dramEfficiency; }
    [[nodiscard]] double bytesPerCycle(double gigabytes) const {
        return gigabytes * 1000 / clockMegahertz;
    }
};

// `choice` is the name of a file in the folder, without its .ini, or else the path of such a file.
// Throws std::runtime_error, whose text is for the user.
Gpu loadGpu(const std::string& choice, const std::filesystem::path& folder);
bool isPathOfGpuFile(const std::string& choice);

}  // namespace sim::timing
