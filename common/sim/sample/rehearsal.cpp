#include "sim/sample/rehearsal.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/checks/counting.h"
#include "sim/sample/ration.h"

namespace sim {
namespace {

constexpr std::uint32_t kNeverWritten = ~std::uint32_t{0};

bool waitsForOthers(const Program& program) {
    return std::any_of(
        program.functions.begin(), program.functions.end(), [](const Function& each) {
            return std::any_of(each.code.begin(), each.code.end(),
                               [](const Instruction& instruction) {
                                   return instruction.isWait && instruction.space != Space::kShared;
                               });
        });
}

std::vector<std::uint32_t> wordsWrittenTo(const Allocation& buffer) {
    constexpr std::size_t kEnough = 1 << 16;
    std::vector<std::uint32_t> words;
    for (std::uint64_t at = 0; at + sizeof kNeverWritten <= buffer.size && words.size() < kEnough;
         at += sizeof kNeverWritten) {
        std::uint32_t word = 0;
        std::memcpy(&word, buffer.bytes.get() + at, sizeof word);
        if (word != kNeverWritten) {
            words.push_back(word);
        }
    }
    return words;
}

class RehearsalObserver final : public Observer {
public:
    RehearsalObserver(Block& block, Guesses& guesses) : block_(block), guesses_(guesses) {}

    void onInstruction(const Step& step, LaneMask active) override {
        countInstruction(step, active, countersAt(step));
    }
    void onRequest(const Step& step, Space space, Access::Kind kind, std::uint32_t size,
                   LaneMask lanes, const Row& addresses) override {
        countRequestOf(step, space, kind, size, lanes, addresses, countersAt(step));
    }
    void onAccess(const Step& step, const Access& access) override {
        if (guesses_.areNeeded() && access.kind == Access::kRead &&
            access.region->space == Space::kGlobal &&
            step.instruction.strength == Strength::kPlain) {
            guesses_.fillIn(access);
        }
    }
    void onBarrier(const Rendezvous& rendezvous) override {
        block_.results().counters[rendezvous.first.site].barriers +=
            rendezvous.first.instruction->tile ? 0 : 1;
    }

    void onBlockStart() override {}
    void onFrameStart(const Warp& /*warp*/, const Frame& /*frame*/) override {}
    void onStrayAccess(const Step& /*step*/, const StrayAccess& /*stray*/) override {}
    void onFence(const Step& /*step*/) override {}
    void onExchange(const Warp& /*warp*/, const Exchange& /*exchange*/) override {}
    void onTile(const TileStep& /*step*/, bool /*isDone*/) override {}
    void onSettled(const Access& /*access*/) override {}

private:
    Counters& countersAt(const Step& step) {
        return block_.results().counters[step.warp.site(step.instruction)];
    }

    Block& block_;
    Guesses& guesses_;
};

}  // namespace

TimingRation::TimingRation(const Launch& launch, std::vector<std::uint64_t> probes,
                           bool isKernelWellKnown)
    : launch_(launch),
      first_(std::move(probes)),
      isInOrder_(waitsForOthers(*launch.program)),
      enough_(isKernelWellKnown ? 50'000 : 500'000) {}

std::vector<std::uint64_t> TimingRation::take(std::uint64_t count) {
    constexpr double kGoldenRatio = 0.6180339887498949;
    const std::uint64_t all = launch_.grid.count();
    std::vector<std::uint64_t> blocks;
    while (blocks.size() < count && given_.size() < all) {
        const double place = std::fmod(static_cast<double>(draws_) * kGoldenRatio, 1.0);
        const std::uint64_t block =
            isInOrder_               ? draws_
            : draws_ < first_.size() ? first_[draws_]
                                     : static_cast<std::uint64_t>(place * static_cast<double>(all));
        ++draws_;
        if (given_.insert(block).second) {
            blocks.push_back(block);
        }
    }
    lotSize_ = blocks.size();
    return blocks;
}

std::vector<std::uint64_t> TimingRation::next(const Results& soFar) {
    // However heavy the blocks, there are a few, unless that takes more than this.
    constexpr std::uint64_t kLeastBlocks = 8;
    constexpr std::uint64_t kMostWorkForThose = 4'000'000;
    constexpr std::uint64_t kMoreIfUnlike = 6;
    constexpr double kAlike = 0.02;
    const std::uint64_t done = given_.size();
    if (done == 0) {
        const std::size_t probes = first_.size();
        first_.insert(first_.end(), {0, launch_.grid.count() - 1});
        return take(probes);
    }
    // After a block has failed, the results start again.
    const std::uint64_t work = std::max(workOf(launch_, done, soFar), earlierWork_);
    if (done - lotSize_ >= kLeastBlocks) {
        const double before =
            static_cast<double>(earlierWork_) / static_cast<double>(done - lotSize_);
        const double lately = static_cast<double>(work - earlierWork_) /
                              static_cast<double>(std::max<std::uint64_t>(lotSize_, 1));
        areBlocksAlike_ = areBlocksAlike_ && std::abs(lately - before) <= kAlike * before;
    }
    earlierWork_ = work;
    const std::uint64_t enough = enough_ * (areBlocksAlike_ ? 1 : kMoreIfUnlike);
    const std::uint64_t left = launch_.grid.count() - done;
    if (left <= done && work < 2 * enough) {
        return take(left);
    }
    if (done < kLeastBlocks && work < kMostWorkForThose) {
        return take(2);
    }
    return take(work < enough ? std::min(done, (enough - work) * done / work + 1) : 0);
}

void Guesses::fillIn(const Access& read) {
    const Allocation& buffer = read.allocation();
    if (incomplete_.count(buffer.id) == 0) {
        return;
    }
    for (const unsigned lane : EachLane(read.lanes)) {
        const std::uint64_t end = std::min(read.offsets[lane] + read.size, buffer.size / 4 * 4);
        for (std::uint64_t at = read.offsets[lane] / 4 * 4; at < end; at += 4) {
            if (std::memcmp(read.storage + at, &kNeverWritten, 4) != 0) {
                continue;
            }
            auto [known, isNew] = written_.try_emplace(buffer.id);
            if (isNew) {
                known->second = wordsWrittenTo(buffer);
            }
            if (!known->second.empty()) {
                std::memcpy(read.storage + at, &known->second[at / 4 % known->second.size()], 4);
            }
        }
    }
}

std::unique_ptr<Observer> makeRehearsalObserver(Block& block, Guesses& guesses) {
    return std::make_unique<RehearsalObserver>(block, guesses);
}

}  // namespace sim
