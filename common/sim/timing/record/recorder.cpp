#include "sim/timing/record/recorder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/exec/block.h"
#include "sim/exec/tile.h"
#include "sim/timing/record/requests.h"

namespace sim::timing {
namespace {

// Beyond these, a block's work is only counted.
constexpr std::size_t kMostEventsOfABlock = 3 << 20;
constexpr std::size_t kMostLinesOfABlock = 2 << 20;

class Recorder final : public Observer {
public:
    Recorder(Block& block, std::unique_ptr<Observer> inner, const Code& code, const Gpu& gpu,
             LaunchTrace& launch)
        : block_(block),
          inner_(std::move(inner)),
          code_(code),
          gpu_(gpu),
          launch_(launch),
          warps_(block.launch().warpsPerBlock()) {}
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder() override {
        try {
            endBlock();
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): others stand for it
        }
    }

    void onBlockStart() override {
        endBlock();
        index_ = block_.index();
        inner_->onBlockStart();
    }

    void onInstruction(const Step& step, LaneMask active) override {
        inner_->onInstruction(step, active);
        const std::uint32_t number = numberOf(step);
        const Op& op = code_.ops[number];
        Recording& warp = warps_[step.warp.index()];
        if (op.isPoll || op.kind == Op::kBarrier) {
            forgetIdlePolls(warp, number, step);
        }
        warp.endEvent(warps_.size());
        warp.event = {number, 0, 0, 0, static_cast<std::uint8_t>(countLanes(active))};
        warp.hasEvent = true;
        warp.trace.work += op.cost.issue;
        if (op.isSwap && step.lanes != 0) {
            const unsigned lane = firstLane(step.lanes);
            ++swaps_;
            changingSwaps_ += ((step.input(1)[lane] ^ step.input(2)[lane]) & ~0U) != 0 ? 1 : 0;
        }
        if (op.isMatch && step.lanes != 0) {
            warp.event.ways = differentValues(step.lanes, step.input(0));
        }
    }

    void onRequest(const Step& step, Space space, Access::Kind kind, std::uint32_t size,
                   LaneMask lanes, const Row& addresses) override {
        inner_->onRequest(step, space, kind, size, lanes, addresses);
        Recording& warp = warps_[step.warp.index()];
        const Op& op = code_.ops[warp.event.op];
        const Instruction& instruction = step.instruction;
        if (!op.mayReachMemory()) {
            return;
        }
        lanes = op.isAggregated ? laneBit(firstLane(lanes)) : lanes;
        if (space == Space::kGlobal) {
            tickets_ += kind == Access::kAtomic && instruction.isResultUsed ? 1 : 0;
            noteLines(warp, Event::kGlobal, size, lanes, addresses, kind == Access::kAtomic);
        } else if (kind == Access::kAtomic && op.kind == Op::kAtomic) {
            noteSharedAtomic(warp, op, lanes, addresses);
        } else if (op.kind != Op::kAsyncCopy && !(instruction.tile && instruction.tile->isBulk())) {
            const std::uint32_t bytes = std::max<std::uint32_t>(size, op.mergedBytes);
            warp.note(Event::kShared, wavefrontsOf(bytes, lanes, addresses, kind == Access::kRead));
        }
    }

    void onAccess(const Step& step, const Access& access) override {
        inner_->onAccess(step, access);
        const Space space = access.region->space;
        Recording& warp = warps_[step.warp.index()];
        if ((space != Space::kLocal && space != Space::kConst) ||
            !code_.ops[warp.event.op].mayReachMemory()) {
            return;
        }
        Row addresses;
        std::copy(access.offsets.begin(), access.offsets.end(), addresses.begin());
        if (space == Space::kConst) {
            warp.note(Event::kConstant, {differentValues(access.lanes, addresses), 1});
            return;
        }
        const std::uint64_t stack = kFirstLocalLine + step.warp.index() * kLinesOfAStack;
        for (std::uint64_t byte = 0; byte < access.size; byte += kWordBytes) {
            for (const unsigned lane : EachLane(access.lanes)) {
                const std::uint64_t word = (access.offsets[lane] + byte) / kWordBytes;
                addresses[lane] = (stack + word % kLinesOfAStack) * kLineBytes + lane * kWordBytes;
            }
            noteLines(warp, Event::kLocal, kWordBytes, access.lanes, addresses, false);
        }
    }

    void onFrameStart(const Warp& warp, const Frame& frame) override {
        inner_->onFrameStart(warp, frame);
    }
    void onStrayAccess(const Step& step, const StrayAccess& stray) override {
        inner_->onStrayAccess(step, stray);
    }
    void onFence(const Step& step) override { inner_->onFence(step); }
    void onExchange(const Warp& warp, const Exchange& exchange) override {
        inner_->onExchange(warp, exchange);
    }
    void onBarrier(const Rendezvous& rendezvous) override { inner_->onBarrier(rendezvous); }
    void onTile(const TileStep& step, bool isDone) override { inner_->onTile(step, isDone); }
    void onSettled(const Access& access) override { inner_->onSettled(access); }

private:
    // The state of a trace just before a poll.
    struct Poll {
        std::uint32_t op = ~0U;
        LaneMask lanes = 0;
        std::uint64_t address = 0;
        std::size_t events = 0;
        std::size_t lines = 0;
        double work = 0;
    };

    struct Recording {
        WarpTrace trace;
        Event event;  // the present instruction's, whose requests are still to come
        bool hasEvent = false;
        double recordedWork = -1;  // once the trace is full
        Poll poll;

        void note(Event::Place place, const Wavefronts& wavefronts) {
            event.place = std::max(event.place, place);
            event.wavefronts = std::min<unsigned>(event.wavefronts + wavefronts.count, UINT16_MAX);
            event.fewestWavefronts =
                std::min<unsigned>(event.fewestWavefronts + wavefronts.fewest, UINT8_MAX);
            event.ways = std::max<std::uint8_t>(event.ways, wavefronts.ways);
            trace.work += kSchedulers * wavefronts.count;
        }

        void endEvent(std::size_t warpsOfBlock) {
            if (!std::exchange(hasEvent, false)) {
                return;
            }
            if (recordedWork >= 0) {
                trace.lines.resize(trace.lines.size() - event.lines);
                return;
            }
            trace.events.push_back(event);
            if (trace.events.size() * warpsOfBlock >= kMostEventsOfABlock ||
                trace.lines.size() * warpsOfBlock >= kMostLinesOfABlock) {
                recordedWork = trace.work;
            }
        }
    };

    std::uint32_t numberOf(const Step& step) {
        const Function* function = step.warp.frame().function;
        if (function != function_) {
            function_ = function;
            firstOp_ = code_.firstOps.at(function);
        }
        return firstOp_ + static_cast<std::uint32_t>(&step.instruction - function->code.data());
    }

    // How long a warp spins here depends on the simulator's order of blocks, so only its last look
    // at a place is kept.
    void forgetIdlePolls(Recording& warp, std::uint32_t op, const Step& step) {
        warp.endEvent(warps_.size());
        WarpTrace& trace = warp.trace;
        const std::uint64_t address = step.lanes == 0 ? 0 : step.input(0)[firstLane(step.lanes)];
        const Poll& last = warp.poll;
        if (code_.ops[op].isPoll && last.op == op && last.lanes == step.lanes &&
            last.address == address && warp.recordedWork < 0) {
            trace.events.resize(last.events);
            trace.lines.resize(last.lines);
            trace.work = last.work;
        }
        warp.poll = {op, step.lanes, address, trace.events.size(), trace.lines.size(), trace.work};
    }

    void noteLines(Recording& warp, Event::Place place, std::uint32_t size, LaneMask lanes,
                   const Row& addresses, bool isAtomic) const {
        std::vector<Line>& lines = warp.trace.lines;
        const std::size_t before = lines.size();
        appendLines(size, lanes, addresses, isAtomic, lines);
        lines.resize(std::min<std::size_t>(lines.size(), before + UINT16_MAX - warp.event.lines));
        const std::size_t added = lines.size() - before;
        warp.event.lines += added;
        warp.trace.work += static_cast<double>(kSchedulers * added);

        Wavefronts wavefronts = wavefrontsOf(size, lanes, addresses, false);
        const bool areNear = added == 0 || lines.back().number - lines[before].number < 2 * added;
        const auto lookups =
            std::lround(static_cast<double>(added) /
                        (areNear ? gpu_.l1LinesPerCycle : gpu_.l1ScatteredLinesPerCycle));
        wavefronts.count = std::max(wavefronts.count, static_cast<unsigned>(lookups));
        warp.note(place, wavefronts);
    }

    // Lanes with one address take turns, unless all that they do is count.
    void noteSharedAtomic(Recording& warp, const Op& op, LaneMask lanes, const Row& addresses) {
        const unsigned turns = op.update == Op::Update::kCount
                                   ? wavefrontsOf(kWordBytes, lanes, addresses, false).count
                                   : mostOnOneBank(lanes, addresses);
        warp.note(Event::kShared, {turns, 1, turns > 1 ? mostOnOneAddress(lanes, addresses) : 1});
        if (op.update >= Op::Update::kReal) {
            ++swapRequests_;
            for (const unsigned lane : EachLane(lanes)) {
                mostSwaps_ = std::max(mostSwaps_, ++swapsAt_[addresses[lane]]);
            }
        }
    }

    void endBlock() {
        const std::vector<Warp>& all = block_.warps();
        const bool hasEnded = index_ && std::all_of(all.begin(), all.end(), [](const Warp& warp) {
                                  return warp.live() == 0;
                              });
        auto block = std::make_shared<BlockTrace>();
        for (Recording& warp : warps_) {
            warp.endEvent(warps_.size());
            block->work += warp.trace.work;
            block->recordedWork += warp.recordedWork < 0 ? warp.trace.work : warp.recordedWork;
            block->longestWarp = std::max(block->longestWarp, warp.trace.work);
            block->warps.push_back(warp.trace);  // The copy is tight, and the original is reused.
            warp.trace.events.clear();
            warp.trace.lines.clear();
            warp = {{std::move(warp.trace.events), std::move(warp.trace.lines)}, {}, false, -1, {}};
        }
        block->changingSwaps =
            std::exchange(changingSwaps_, 0.0) / std::max(std::exchange(swaps_, 0.0), 1.0);
        block->tickets = std::exchange(tickets_, 0);
        block->swapContenders = static_cast<double>(std::exchange(mostSwaps_, 0) * warps_.size()) /
                                std::max(std::exchange(swapRequests_, 0.0), 1.0);
        swapsAt_.clear();
        if (hasEnded) {
            block->index = *index_;
            launch_.add(std::move(block));
        }
    }

    Block& block_;
    std::unique_ptr<Observer> inner_;
    const Code& code_;
    const Gpu& gpu_;
    LaunchTrace& launch_;
    std::optional<std::uint64_t> index_;
    std::vector<Recording> warps_;
    const Function* function_ = nullptr;
    std::uint32_t firstOp_ = 0;
    std::uint64_t tickets_ = 0;
    double swaps_ = 0;
    double changingSwaps_ = 0;
    std::unordered_map<std::uint64_t, std::uint64_t> swapsAt_;
    std::uint64_t mostSwaps_ = 0;
    double swapRequests_ = 0;
};

}  // namespace

std::unique_ptr<Observer> makeRecorder(Block& block, std::unique_ptr<Observer> inner,
                                       const Code& code, const Gpu& gpu, LaunchTrace& trace) {
    return std::make_unique<Recorder>(block, std::move(inner), code, gpu, trace);
}

}  // namespace sim::timing
