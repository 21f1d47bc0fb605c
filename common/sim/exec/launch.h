// One run of a kernel: what goes in, and what comes out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/exec/device.h"
#include "sim/exec/memory.h"
#include "sim/exec/program.h"
#include "sim/report/counters.h"
#include "sim/report/finding.h"

namespace sim {

// Warp instructions that a block may run before a loop that gets nowhere is called endless.
inline constexpr std::uint64_t kDefaultBudget = 100'000'000;

class Block;
class DeviceRuntime;
class Observer;
struct Results;
struct Textures;

struct Extent {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    [[nodiscard]] std::uint64_t count() const { return std::uint64_t{x} * y * z; }
    // The coordinates of the index-th place, x first.
    [[nodiscard]] Extent at(std::uint64_t index) const {
        return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
                static_cast<std::uint32_t>(index / x / y)};
    }
    // "5", "(5, 2)" or "(5, 2, 0)", with as many coordinates as this extent uses.
    [[nodiscard]] std::string nameAt(std::uint64_t index) const;
};

struct Launch {
    const Program* program = nullptr;
    Extent grid;
    Extent block;
    std::uint32_t dynamicSharedBytes = 0;
    std::vector<std::byte> parameters;
    std::uint64_t gridBarrier = 0;  // the address of a cooperative launch's workspace

    DeviceMemory* memory = nullptr;
    std::uint32_t reachableDevices = ~0U;  // a bit for its own device, and one for each peer
    unsigned multiprocessors = device::kMultiprocessors;
    const Textures* textures = nullptr;
    DeviceRuntime* deviceRuntime = nullptr;  // takes the launches that its threads make
    std::uint64_t heapBytes = 0;             // that malloc may hand out
    std::uint64_t stackBytes = 0;            // cudaLimitStackSize
    std::uint64_t instructionBudget = 0;     // warp instructions a block
    // What becomes of a block that passes the budget although its loops advance.
    enum class Overtime : std::uint8_t { kFails, kGoesOn, kIsCut };
    Overtime overtime = Overtime::kFails;
    unsigned workers = 1;
    bool isInStep = false;  // in_step.cpp describes it
    // Told of the warp instructions that have run, in portions, by any thread.
    std::function<void(std::uint64_t)> charge = [](std::uint64_t) {};
    std::function<std::unique_ptr<Observer>(Block&)> makeObserver;
    // Called now and then, by one thread at a time, with the number of blocks done. A long block
    // counts in part.
    std::function<void(double)> showProgress;
    // If this is set, only the blocks that it gives run. It is asked again after each lot, with the
    // results so far, until it gives none.
    std::function<std::vector<std::uint64_t>(const Results&)> chooseBlocks;

    [[nodiscard]] unsigned warpsPerBlock() const {
        return static_cast<unsigned>((block.count() + kWarpSize - 1) / kWarpSize);
    }
    // How many such blocks fit at once on one multiprocessor, and on the whole device. Registers
    // are left out, so that blocks which wait for each other get the benefit of the doubt.
    [[nodiscard]] unsigned blocksPerMultiprocessor() const;
    [[nodiscard]] unsigned blocksOnDevice() const;
    // "thread (3, 1) of block 7"
    [[nodiscard]] std::string nameThread(std::uint64_t blockIndex, unsigned thread) const;
};

// Why a kernel ended early. Thrown from the instruction at fault, after its finding is recorded.
enum class Fault : std::uint8_t {
    kNone,
    kIllegalAddress,
    kMisalignedAddress,
    kIllegalInstruction,
    kTrap,
    kAssert,
    kTimeout,
    kUnsupported,
};

struct Results {
    Fault fault = Fault::kNone;
    FindingSet findings;
    std::vector<Counters> counters;  // by site
    Effort effort;
    // What the multiplies of tiles took, in ordinary warp instructions that take as long.
    std::uint64_t tileWork = 0;
    // How many blocks ran, if sampling has left anything out of the launch or of its inputs.
    std::optional<std::uint64_t> sampledBlocks;
    bool hasCutBlock = false;   // Some block did not run to its end, though nothing failed.
    std::string printed;        // by printf, cut off at kMaxPrintedBytes
    std::string printedErrors;  // by assert

    static constexpr std::size_t kMaxPrintedBytes = 8U << 20;

    // Moves in what happened after everything here.
    void append(Results& later);
};

// Runs the whole grid. The outcome is always that of one thread running its blocks in the order
// that block_order.h gives.
Results run(const Launch& launch);

}  // namespace sim
