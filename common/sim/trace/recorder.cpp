#include "sim/trace/recorder.h"

#include <optional>

#include "sim/exec/block.h"
#include "sim/exec/device.h"

namespace sim {
namespace {

TraceEvent::Pattern idleLanes() {
    TraceEvent::Pattern pattern;
    pattern.fill(TraceEvent::kIdle);
    return pattern;
}

class Recorder final : public Observer {
public:
    Recorder(Block& block, std::unique_ptr<Observer> checks, LaunchLog& log)
        : block_(block), checks_(std::move(checks)), log_(log) {}

    void onBlockStart() override {
        if (previous_) {
            log_.close(*previous_);
        }
        previous_ = block_.index();
        checks_->onBlockStart();
    }

    void onFrameStart(const Warp& warp, const Frame& frame) override {
        checks_->onFrameStart(warp, frame);
    }

    void onInstruction(const Step& step, LaneMask active) override {
        checks_->onInstruction(step, active);
    }

    void onRequest(const Step& step, Space space, Access::Kind kind, std::uint32_t size,
                   LaneMask lanes, const Row& addresses) override {
        checks_->onRequest(step, space, kind, size, lanes, addresses);
        const bool isCopy = step.instruction.role == Role::kAsyncCopy;
        TraceEvent event{isCopy && space == Space::kShared ? TraceEvent::kCopy
                                                           : static_cast<TraceEvent::Type>(kind),
                         step.warp.index(), step.warp.site(step.instruction), size};
        event.isGlobal = space == Space::kGlobal;
        event.origin = log_.originOf(step.instruction, &step.warp.frame());
        // A copy has no type, and moves whole words.
        const unsigned elementBytes = isCopy ? 4 : step.instruction.modifiers.type.bytes();
        for (LaneMask rest = lanes; rest != 0;) {
            const std::uint64_t first = addresses[firstLane(rest)];
            const Region* region = regionNear(space, first);
            TraceEvent::Pattern pattern = idleLanes();
            for (const unsigned lane : EachLane(rest)) {
                if (regionNear(space, addresses[lane]) == region) {
                    pattern[lane] = static_cast<std::int64_t>(addresses[lane] - first);
                    rest &= ~laneBit(lane);
                }
            }
            event.isPart = event.isPart || rest != 0;
            const std::uint64_t window = event.isGlobal ? 0 : device::kSharedWindow;
            event.first = static_cast<std::int64_t>(first - window - region->address);
            log_.add(block_.index(), event, pattern, region, elementBytes);
        }
    }

    void onAccess(const Step& step, const Access& access) override {
        noteMistakes([&] { checks_->onAccess(step, access); });
    }

    void onStrayAccess(const Step& step, const StrayAccess& stray) override {
        noteMistakes([&] { checks_->onStrayAccess(step, stray); });
    }

    void onFence(const Step& step) override { checks_->onFence(step); }

    void onTile(const TileStep& step, bool isDone) override {
        noteMistakes([&] { checks_->onTile(step, isDone); });
    }

    void onExchange(const Warp& warp, const Exchange& exchange) override {
        checks_->onExchange(warp, exchange);
        const unsigned leader = firstLane(exchange.lanes);
        const bool isShuffle = exchange.sources[leader] != Exchange::kAllSources;
        if (!isShuffle && exchange.instruction().outputCount > 0) {
            return;
        }
        TraceEvent::Pattern sources = idleLanes();
        for (const unsigned lane : EachLane(exchange.lanes)) {
            sources[lane] = isShuffle ? exchange.sources[lane] : lane;
        }
        log_.add(block_.index(),
                 {isShuffle ? TraceEvent::kShuffle : TraceEvent::kWarpBarrier, warp.index(),
                  warp.site(exchange.instruction(), *exchange.frames[leader])},
                 sources);
    }

    void onBarrier(const Rendezvous& rendezvous) override {
        checks_->onBarrier(rendezvous);
        if (rendezvous.isWholeBlock) {
            TraceEvent event{TraceEvent::kBarrier, 0, rendezvous.first.site};
            event.origin = log_.originOf(*rendezvous.first.instruction, nullptr);
            log_.add(block_.index(), event, idleLanes());
        }
    }

    void onSettled(const Access& access) override {
        noteMistakes([&] { checks_->onSettled(access); });
    }

private:
    // Never null: an address that is near nothing ends the kernel before onRequest.
    [[nodiscard]] const Region* regionNear(Space space, std::uint64_t address) const {
        if (space == Space::kShared) {
            return &block_.sharedArrays()[device::slotOf(address - device::kSharedWindow)];
        }
        return block_.launch().memory->near(address);
    }

    template <typename Check>
    void noteMistakes(const Check& check) {
        const FindingSet& findings = block_.results().findings;
        const std::size_t before = findings.size();
        check();
        if (findings.size() != before) {
            for (const Finding& finding : findings.list()) {
                log_.blame(block_.index(), finding);
            }
        }
    }

    Block& block_;
    std::unique_ptr<Observer> checks_;
    LaunchLog& log_;
    std::optional<std::uint64_t> previous_;
};

}  // namespace

std::unique_ptr<Observer> makeRecorder(Block& block, std::unique_ptr<Observer> checks,
                                       LaunchLog& log) {
    return std::make_unique<Recorder>(block, std::move(checks), log);
}

}  // namespace sim
