#include "sim/checks/ordering.h"

#include <algorithm>
#include <utility>

#include "sim/exec/warp.h"

namespace sim {
namespace {

// Horizons that were kept for later hold on to the old state.
std::shared_ptr<const PartialSyncs> with(const std::shared_ptr<const PartialSyncs>& old,
                                         LaneMask members, Time time) {
    auto updated = old ? std::make_shared<PartialSyncs>(*old) : std::make_shared<PartialSyncs>();
    updated->record(members, time);
    return updated;
}

}  // namespace

void PartialSyncs::record(LaneMask members, Time time) {
    Time beyond = 0;
    for (const unsigned index : EachLane(members)) {
        const Member& member = members_[index];
        beyond =
            std::max(beyond, (member.group & ~members) == 0 ? member.beyondGroup : member.time);
    }
    for (const unsigned index : EachLane(members)) {
        members_[index] = {members, time, beyond};
    }
}

bool Horizon::follows(unsigned thread, Time time, bool wasRead, unsigned lane) const {
    if (time < blockSync) {
        return true;
    }
    if (time == Stamp::kUnderWay) {
        return false;
    }
    if (warps && warps->orders(thread / kWarpSize, time, warp)) {
        return true;
    }
    if (thread / kWarpSize != warp) {
        return false;
    }
    return thread % kWarpSize == lane || time < warpSync || (wasRead && time < warpMeeting) ||
           (lanes && lanes->orders(thread % kWarpSize, time, lane));
}

void Releases::fence(const Horizon& horizon, LaneMask lanes, bool isBlockScoped) {
    fences_[horizon.block].push_back({horizon, lanes, isBlockScoped});
}

void Releases::publish(Serial block, Time now) {
    std::vector<Fence>& fences = fences_[block];
    ++count_;
    for (auto fence = fences.rbegin(); fence != fences.rend() && fence->number == 0; ++fence) {
        fence->number = count_;
        fence->publishedAt = now;
    }
}

bool Releases::orders(const Stamp& earlier, bool wasRead, const Horizon& later) const {
    const bool isSameBlock = earlier.block == later.block;
    if (isSameBlock ? earlier.time >= later.acquiredAt : later.acquiredRelease == 0) {
        return false;
    }
    if (earlier.by.mark == Accessor::kAtomic) {
        return true;  // It needs no fence to be seen.
    }
    if (isSameBlock && !later.hasBlockFenced) {
        return false;
    }
    const auto found = fences_.find(earlier.block);
    if (found == fences_.end()) {
        return false;
    }

    const std::vector<Fence>& fences = found->second;
    auto fence = std::partition_point(fences.begin(), fences.end(), [&](const Fence& f) {
        return f.horizon.now <= earlier.time;
    });
    for (; fence != fences.end() && fence->number != 0; ++fence) {
        if (isSameBlock ? fence->publishedAt >= later.acquiredAt
                        : fence->number >= later.acquiredRelease) {
            break;
        }
        if (fence->isBlockScoped && !isSameBlock) {
            continue;
        }
        if (earlier.time < fence->horizon.acquiredAt) {
            return true;  // It may pass on what it acquired.
        }
        for (const unsigned lane : EachLane(fence->lanes)) {
            if (fence->horizon.follows(earlier.by.thread, earlier.time, wasRead, lane)) {
                return true;
            }
        }
    }
    return false;
}

void BlockOrdering::start(Serial block) {
    now_ = 1;
    hasFenced_ = false;
    for (unsigned warp = 0; warp < horizons_.size(); ++warp) {
        horizons_[warp] = {};
        horizons_[warp].block = block;
        horizons_[warp].warp = warp;
    }
}

// Threads that have exited count as having arrived.
void BlockOrdering::onBarrier(const Rendezvous& rendezvous) {
    ++now_;
    const LaneMask warps = rendezvous.isWholeBlock
                               ? firstLanes(static_cast<unsigned>(horizons_.size()))
                               : rendezvous.warps;
    Time acquiredAt = 0;
    std::uint32_t acquiredRelease = 0;
    for (const unsigned warp : EachLane(warps)) {
        acquiredAt = std::max(acquiredAt, horizons_[warp].acquiredAt);
        acquiredRelease = std::max(acquiredRelease, horizons_[warp].acquiredRelease);
    }
    for (const unsigned warp : EachLane(warps)) {
        Horizon& horizon = horizons_[warp];
        horizon.acquiredAt = acquiredAt;
        horizon.acquiredRelease = acquiredRelease;
        horizon.latestSync = now_;
        if (rendezvous.isWholeBlock) {
            horizon.blockSync = now_;
        }
        horizon.lanes.reset();
        horizon.warpSync = now_;
    }
    const auto partial = rendezvous.isWholeBlock ? nullptr : with(horizons_[0].warps, warps, now_);
    for (Horizon& horizon : horizons_) {
        horizon.warps = partial;
    }
}

void BlockOrdering::onExchange(const Warp& warp, const Exchange& exchange) {
    Horizon& horizon = horizons_[warp.index()];
    horizon.latestSync = ++now_;
    if (exchange.instruction().outputCount > 0) {
        horizon.warpMeeting = now_;
    } else if ((warp.live() & ~exchange.lanes) == 0) {
        horizon.warpSync = now_;
        horizon.lanes.reset();
    } else {
        horizon.lanes = with(horizon.lanes, exchange.lanes | (exchange.named & ~warp.live()), now_);
    }
}

void BlockOrdering::fence(const Step& step) {
    ++now_;
    releases_.fence(horizon(step.warp.index()), step.lanes, step.instruction.isBlockScoped);
    hasFenced_ = true;
    for (Horizon& each : horizons_) {
        each.hasBlockFenced = true;
    }
}

bool BlockOrdering::publish() {
    if (hasFenced_) {
        releases_.publish(horizons_[0].block, now_);
    }
    return std::exchange(hasFenced_, false);
}

void BlockOrdering::acquire(unsigned warp, bool isGlobal) {
    Horizon& horizon = horizons_[warp];
    horizon.latestSync = horizon.acquiredAt = ++now_;
    if (isGlobal) {
        horizon.acquiredRelease = releases_.count() + 1;
    }
}

}  // namespace sim
