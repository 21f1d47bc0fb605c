#include "sim/exec/residents.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "sim/exec/batch.h"

namespace sim {
namespace {

constexpr std::uint64_t kRoundsBeforeNextWave = 4;
constexpr std::uint64_t kUnwatchedShareOfIdling = 200;
// A warp looks back over 32 blocks at a time, so only a wave of more makes it take a second step.
constexpr std::size_t kLeastWaveOfTickets = 48;
// How far before the last block of a wave the late ones are: one within such a step, and one
// beyond.
constexpr std::array<std::size_t, 2> kLatePlaces{2, 38};
constexpr std::size_t kBlocksThatMeetLateOnes = 8;
// So many blocks at the end of a wave pause between two signals, so many times each.
constexpr std::size_t kSteppedBlocks = 4;
constexpr unsigned kSteps = 3;

class Residents {
public:
    Residents(const Launch& launch, const BlockOrder& order, Batch& batch, std::uint64_t next)
        : launch_(launch), order_(order), batch_(batch), next_(next) {}

    void run(std::unique_ptr<Block> waiting) {
        if (waiting) {
            resident_.push_back(std::move(waiting));
        }
        bool hasAnyEnded = false;
        while (!resident_.empty() || next_ < order_.count()) {
            // New blocks start only when these are all done or stuck, so that they come in waves.
            if (resident_.empty() || !hasAnyEnded) {
                startWave();
            }
            hasAnyEnded = runRound([](std::size_t turn) { return turn; });
            hasAnyEnded = runRoundByIndex() || hasAnyEnded;
        }
    }

private:
    void startWave() {
        if (!startBlocksUpTo(launch_.blocksOnDevice())) {
            return;
        }
        // Blocks at a barrier spin instead of pausing, so too large a grid of them still deadlocks.
        const auto isPaused = [](const std::unique_ptr<Block>& block) { return block->isPaused(); };
        if (shuffles() && std::all_of(resident_.begin(), resident_.end(), isPaused)) {
            startBlocksUpTo(kLeastWaveOfTickets);
        }

        for (std::size_t i = 0; i < resident_.size(); ++i) {
            const std::size_t place = resident_.size() - 1 - i;
            if (std::count(kLatePlaces.begin(), kLatePlaces.end(), place) == 0) {
                resident_[i]->pauseAtSignal(false);
            }
        }
        runRoundBackwards(resident_.size());
        runRoundBackwards(std::min(kBlocksThatMeetLateOnes, resident_.size()));

        std::vector<std::size_t> late;
        for (std::size_t i = resident_.size(); i-- > 0;) {
            if (resident_[i]->isPaused()) {
                late.push_back(i);
            }
            resident_[i]->pauseAtSignal(false);
            if (resident_.size() - i <= kSteppedBlocks) {
                resident_[i]->pauseAtSecondSignal();
                stepsLeft_[resident_[i].get()] = kSteps;
            }
        }
        runTurns(late.size(), [&late](std::size_t turn) { return late[turn]; });
        const auto shuffled = seededShuffle(static_cast<std::uint32_t>(resident_.size()));
        runRound([&shuffled](std::size_t turn) { return shuffled[turn]; });
    }

    // Blocks draw their tickets as they start, and a ticket must not always equal blockIdx.
    [[nodiscard]] bool shuffles() const {
        return order_.isInterleaved() && launch_.program->drawsTickets;
    }

    // Starts blocks until so many are resident, and runs each up to its first signal. Returns
    // whether there was any to start.
    bool startBlocksUpTo(std::size_t most) {
        const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(
            most - std::min(most, resident_.size()), order_.count() - next_));
        if (count == 0) {
            return false;
        }
        stepsLeft_.clear();
        const std::vector<std::uint32_t> startOrder = seededShuffle(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            Block& block = *resident_.emplace_back(takeSpare());
            block.start(order_.blockAt(next_ + (shuffles() ? startOrder[i] : i)));
            block.pauseAtSignal(true);
        }
        next_ += count;
        runRound([](std::size_t turn) { return turn; });
        return true;
    }

    // A block that is being stepped gives one more signal in its next turn.
    void step(Block& block) {
        const auto steps = stepsLeft_.find(&block);
        if (steps == stepsLeft_.end() || !block.isPaused()) {
            return;
        }
        if (--steps->second > 0) {
            block.pauseAtSecondSignal();
        } else {
            block.pauseAtSignal(false);
        }
    }

    void runRoundBackwards(std::size_t turns) {
        runTurns(turns, [last = resident_.size() - 1](std::size_t turn) { return last - turn; });
    }

    bool runRoundByIndex() {
        std::vector<std::size_t> byIndex(resident_.size());
        std::iota(byIndex.begin(), byIndex.end(), 0);
        std::sort(byIndex.begin(), byIndex.end(), [this](std::size_t a, std::size_t b) {
            return resident_[a]->index() < resident_[b]->index();
        });
        return runRound([&byIndex](std::size_t turn) { return byIndex[turn]; });
    }

    std::unique_ptr<Block> takeSpare() {
        if (spare_.empty()) {
            return std::make_unique<Block>(launch_, batch_);
        }
        std::unique_ptr<Block> block = std::move(spare_.back());
        spare_.pop_back();
        return block;
    }

    // Gives each resident block one turn, and returns whether any has ended.
    template <typename Pick>
    bool runRound(const Pick& pick) {
        return runTurns(resident_.size(), pick);
    }

    template <typename Pick>
    bool runTurns(std::size_t turns, const Pick& pick) {
        const std::size_t count = resident_.size();
        std::size_t ended = 0;
        bool hasProgressed = false;
        for (std::size_t turn = 0; turn < turns; ++turn) {
            std::unique_ptr<Block>& block = resident_[pick(turn)];
            const std::uint64_t before = block->executed();
            if (idle_ > launch_.instructionBudget / kUnwatchedShareOfIdling) {
                block->watchLoops();  // A loop over volatile data rests, and yet is not waiting.
            }
            const bool hasEnded = block->run();
            const std::uint64_t spent = block->executed() - before;
            hasProgressed = hasProgressed || hasEnded || block->isPaused() ||
                            block->idleFor() < spent || block->hasAdvancedSince(before);
            idle_ += spent;
            step(*block);
            if (hasEnded) {
                spare_.push_back(std::exchange(block, nullptr));
                batch_.setBlocksDone(next_ - count + ++ended);
                batch_.checkIn();
            }
        }
        resident_.erase(std::remove(resident_.begin(), resident_.end(), nullptr), resident_.end());
        batch_.setBlocksDone(next_ - resident_.size());
        batch_.checkIn();

        idleRounds_ = hasProgressed ? 0 : idleRounds_ + 1;
        if (idleRounds_ <= kRoundsBeforeNextWave) {
            idle_ = 0;  // They may be waiting for blocks that have yet to start.
        } else if (!resident_.empty() && idle_ > launch_.instructionBudget / 10) {
            resident_.front()->stopWaiting();
        }
        return resident_.size() < count;
    }

    const Launch& launch_;
    const BlockOrder& order_;
    Batch& batch_;
    std::uint64_t next_;                            // the position of the next block to start
    std::vector<std::unique_ptr<Block>> resident_;  // in the order in which they started
    std::vector<std::unique_ptr<Block>> spare_;     // ended, and kept to be started again
    std::map<const Block*, unsigned> stepsLeft_;
    // Rounds and instructions since any block changed memory. Too many of those are a deadlock.
    std::uint64_t idleRounds_ = 0;
    std::uint64_t idle_ = 0;
};

}  // namespace

void runResidents(const Launch& launch, const BlockOrder& order, Batch& batch,
                  std::unique_ptr<Block> waiting, std::uint64_t next) {
    Residents(launch, order, batch, next).run(std::move(waiting));
}

}  // namespace sim
