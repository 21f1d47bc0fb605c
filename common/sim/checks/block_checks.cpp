#include "sim/checks/block_checks.h"

#include <optional>

#include "sim/checks/aliasing.h"
#include "sim/checks/async_rules.h"
#include "sim/checks/bounds.h"
#include "sim/checks/constant_race.h"
#include "sim/checks/convergence.h"
#include "sim/checks/counting.h"
#include "sim/checks/critical_path.h"
#include "sim/checks/definedness.h"
#include "sim/checks/races/detector.h"

namespace sim {
namespace {

class BlockChecks final : public Observer {
public:
    BlockChecks(Block& block, LaunchState& launch)
        : block_(block),
          launch_(launch),
          definedness_(block, launch.shadows),
          races_(block, launch),
          path_(block) {
        if (block.program().dynamicNames.size() > 1) {
            aliasing_.emplace(block);
        }
        if (AsyncRules::applyTo(block.program())) {
            asyncRules_.emplace(block);
        }
        if (BlockWaits::applyTo(block.launch())) {
            waits_.emplace(block, launch.waits);
        }
    }

    void onBlockStart() override {
        definedness_.onBlockStart();
        races_.onBlockStart();
        path_.onBlockStart();
        if (aliasing_) {
            aliasing_->onBlockStart();
        }
        if (asyncRules_) {
            asyncRules_->onBlockStart();
        }
        if (waits_) {
            waits_->onBlockStart();
        }
    }

    void onFrameStart(const Warp& warp, const Frame& frame) override {
        definedness_.onFrameStart(warp, frame);
        if (aliasing_) {
            aliasing_->onFrameStart(warp, frame);
        }
    }

    void onInstruction(const Step& step, LaneMask active) override {
        countInstruction(step, active, countersAt(step.warp.site(step.instruction)));
        definedness_.onInstruction(step, active);
        races_.onInstruction(step);
        if (aliasing_) {
            aliasing_->onInstruction(step);
        }
        if (asyncRules_) {
            asyncRules_->onInstruction(step);
        }
        if (waits_) {
            waits_->onInstruction(step);
        }
    }

    void onRequest(const Step& step, Space space, Access::Kind kind, std::uint32_t size,
                   LaneMask lanes, const Row& addresses) override {
        if (waits_) {
            waits_->afterAccess(step);
        }
        Counters& counters = countersAt(step.warp.site(step.instruction));
        if (countRequestOf(step, space, kind, size, lanes, addresses, counters)) {
            path_.onRequest(step.warp, size, lanes);
        }
    }

    void onAccess(const Step& step, const Access& access) override {
        if (access.kind != Access::kRead && access.region->space == Space::kGlobal &&
            access.allocation().isInput) {
            reportWrittenInput(step, access);
        }
        if (access.region->space == Space::kConst) {
            checkConstantRead(step, access, launch_);
        }
        if (step.instruction.role == Role::kTile) {
            definedness_.onTileAccess(static_cast<const TileStep&>(step), access);
        } else {
            definedness_.onAccess(step, access);
        }
        races_.onAccess(step, access);
        if (aliasing_) {
            aliasing_->onAccess(step, access);
        }
        if (asyncRules_) {
            asyncRules_->onAccess(step, access);
        }
        if (waits_) {
            waits_->onAccess(step, access);
        }
    }

    void onStrayAccess(const Step& step, const StrayAccess& stray) override {
        reportStrayAccess(step, stray);
    }

    void onFence(const Step& step) override {
        races_.onFence(step);
        if (aliasing_) {
            aliasing_->onSynchronization();
        }
    }

    void onExchange(const Warp& warp, const Exchange& exchange) override {
        checkMask(warp, exchange);
        definedness_.onExchange(warp, exchange);
        races_.onExchange(warp, exchange);
    }

    void onBarrier(const Rendezvous& rendezvous) override {
        countersAt(rendezvous.first.site).barriers += rendezvous.first.instruction->tile ? 0 : 1;
        checkBarrier(block_, rendezvous);
        races_.onBarrier(rendezvous);
        if (aliasing_) {
            aliasing_->onSynchronization();
        }
        if (rendezvous.isWholeBlock) {
            path_.onWholeBarrier();
        }
    }

    void onTile(const TileStep& step, bool isDone) override {
        definedness_.onTile(step, isDone);
        races_.onTile(step, isDone);
        if (asyncRules_ && isDone) {
            asyncRules_->onTile(step);
        }
    }

    void onSettled(const Access& access) override {
        definedness_.onSettled(access);
        races_.onSettled(access);
    }

private:
    Counters& countersAt(std::uint32_t site) { return block_.results().counters[site]; }

    Block& block_;
    const LaunchState& launch_;
    Definedness definedness_;
    RaceDetector races_;
    CriticalPath path_;
    std::optional<Aliasing> aliasing_;  // for a kernel with several extern __shared__ arrays
    std::optional<AsyncRules> asyncRules_;
    std::optional<BlockWaits> waits_;  // for a kernel whose blocks can hear from one another
};

}  // namespace

std::unique_ptr<Observer> makeBlockChecks(Block& block, LaunchState& launch) {
    return std::make_unique<BlockChecks>(block, launch);
}

}  // namespace sim
