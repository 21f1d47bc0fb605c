// A thread block: its warps, shared memory and barriers. One Block runs many in a row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/exec/barriers.h"
#include "sim/exec/launch.h"
#include "sim/exec/loop_watch.h"
#include "sim/exec/memory_barrier.h"
#include "sim/exec/observer.h"
#include "sim/exec/warp.h"

namespace sim {

class Batch;

class Block {
public:
    Block(const Launch& launch, Batch& batch);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() = default;

    void start(std::uint64_t index);
    // True when the block has finished, false when it seems to wait for another. Throws Fault.
    bool run();
    // While this is on, run() also returns false just before an Instruction::isSignal.
    void pauseAtSignal(bool isOn) { pause_ = isOn ? Pause::kWanted : Pause::kNone; }
    // The same, but it lets one signal pass first.
    void pauseAtSecondSignal() { pause_ = Pause::kAfterOne; }
    [[nodiscard]] bool isPaused() const { return pause_ == Pause::kReached; }
    // For a warp that is about to run from this instruction. If true, it must not.
    bool pausesAt(const Instruction& instruction) {
        if (pause_ != Pause::kNone && instruction.isSignal) {
            pause_ = pause_ == Pause::kAfterOne ? Pause::kWanted : Pause::kReached;
        }
        return isPaused();
    }

    [[nodiscard]] const Launch& launch() const { return launch_; }
    [[nodiscard]] const Program& program() const { return *launch_.program; }
    [[nodiscard]] Batch& batch() const { return batch_; }
    [[nodiscard]] Results& results() const { return results_; }
    [[nodiscard]] Observer& observer() const { return *observer_; }
    [[nodiscard]] std::uint64_t index() const { return index_; }
    [[nodiscard]] const Extent& threadIndex(unsigned thread) const {
        return threadIndices_[thread];
    }
    [[nodiscard]] std::string nameThread(unsigned thread) const {
        return launch_.nameThread(index_, thread);
    }

    [[nodiscard]] std::vector<Warp>& warps() { return warps_; }
    [[nodiscard]] Barriers& barriers() { return barriers_; }
    [[nodiscard]] const std::vector<Region>& sharedArrays() const { return sharedArrays_; }
    [[nodiscard]] std::vector<std::byte>& sharedBytes() { return sharedBytes_; }
    [[nodiscard]] const Region& parameters() const { return parameters_; }

    // Warp instructions since the block started, and since it last changed any memory.
    [[nodiscard]] std::uint64_t executed() const { return executed_; }
    [[nodiscard]] std::uint64_t idleFor() const { return executed_ - changedAt_; }
    void spend(std::uint64_t instructions) {
        executed_ += instructions;
        if (executed_ >= nextCheckIn_) {
            checkIn();
        }
    }
    // A multiply of tiles is one instruction, but takes as long as many. That counts towards what
    // a sample may spend, and never towards the budget.
    void noteMultiply(const Tile& tile);
    void noteChange() { changedAt_ = executed_; }
    void noteRest() { hasRested_ = true; }
    void noteLoop(const Step& step, LaneMask lanes, const Edge& edge);

    // Notes a look at an mbarrier whose phase is not over, which may explain a deadlock.
    void noteAwaited(const Step& step, unsigned lane, MemoryBarrier state);

    // Loops are watched only in a block that has run or waited for long, since that takes time.
    void watchLoops();
    void readGauge(const Step& step, LaneMask lanes) {
        if (watch_) {
            watch_->read(step, firstLane(lanes), executed_);
        }
    }
    [[nodiscard]] bool hasAdvancedSince(std::uint64_t executed) const {
        return watch_ && watch_->advancedAt() > executed;
    }
    // These lanes never go on. The block is cut off, with no finding, once another waits for them.
    void strand(const Step& step);

    // Records a finding and ends the kernel.
    [[noreturn]] void stop(Fault fault, Kind kind, std::uint32_t site, const std::string& what,
                           const std::string& advice) const;
    [[noreturn]] void stopWaiting() const;

private:
    enum class Pause : std::uint8_t { kNone, kAfterOne, kWanted, kReached };

    // The outermost loop that has gone round lately, which is the one to blame for a hang.
    struct Loop {
        std::uint64_t rank = 0;
        unsigned depth = 0;
        std::uint32_t site = 0;
        unsigned thread = 0;
    };

    struct Awaited {
        MemoryBarrier state{};
        std::uint32_t site = 0;
        unsigned thread = 0;
        std::uint64_t when = 0;  // by executed(), plus 1; or 0 for never
    };

    // In stuck.cpp. Each ends the kernel, if what it looks for is why the block cannot go on.
    void stopIfTileIsStuck() const;
    void stopIfMemoryBarrierIsStuck() const;

    struct Cut {};  // thrown to end the block where it is

    bool runRounds();
    bool runWarps();
    bool runWarpsInStep();
    void checkIn();
    [[nodiscard]] bool mayStillEnd() const;
    [[nodiscard]] double partDone() const;
    void unstick();

    const Launch& launch_;
    Batch& batch_;
    Results& results_;
    std::vector<Extent> threadIndices_;
    std::vector<Region> sharedArrays_;
    std::vector<std::byte> sharedBytes_;
    Region parameters_;
    std::vector<Warp> warps_;
    Barriers barriers_{*this};
    std::unique_ptr<Observer> observer_;

    std::uint64_t index_ = 0;
    std::uint64_t executed_ = 0;
    std::uint64_t tileWork_ = 0;
    std::uint64_t changedAt_ = 0;
    std::uint64_t nextCheckIn_ = 0;
    Pause pause_ = Pause::kNone;
    bool hasRested_ = false;
    Loop loop_;
    Awaited awaited_;
    bool isLoopStale_ = true;
    std::optional<LoopWatch> watch_;
    bool hasStranded_ = false;
};

}  // namespace sim
