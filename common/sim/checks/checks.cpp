#include "sim/checks/checks.h"

#include <algorithm>

#include "sim/checks/block_checks.h"
#include "sim/checks/pitch.h"
#include "sim/checks/unwritten_result.h"

namespace sim {
namespace {

Finding raceBetween(const Racer& blamed, const Racer& other, const Allocation& allocation,
                    std::uint64_t offset) {
    Finding finding;
    finding.kind = Kind::kRace;
    describeRace(blamed, other, allocation, offset, 0, finding);
    return finding;
}

}  // namespace

Results Checks::run(Launch& launch, const Operation& operation, const Wrap& wrap) {
    LaunchState state{timeline, operation, shadows_, {}};
    state.threads = launch.chooseBlocks ? 0 : launch.grid.count() * launch.block.count();
    for (const RangeUse& use : unawaitedUses()) {
        const Operation* other = timeline.overlapping(use.serial);
        if (other != nullptr && other->program == nullptr) {
            state.overlappingCopies.push_back(use);
        }
    }
    // Every shadow must exist before the workers start.
    launch.memory->forEachLive([this](const Allocation& allocation) { shadows_.of(allocation); });
    launch.makeObserver = [&](Block& block) {
        return wrap ? wrap(block, makeBlockChecks(block, state)) : makeBlockChecks(block, state);
    };
    Results results = sim::run(launch);
    state.waits.judge(launch, results.findings);
    for (const RangeUse& use : state.hostVisibleUses) {
        remember(use);
    }
    launch.memory->forEachLive([&](const Allocation& allocation) {
        if (allocation.hasPadding()) {
            judgePitchedAccesses(*launch.program, allocation, shadows_.of(allocation).padding,
                                 results.findings);
        }
    });
    if (launch.deviceRuntime != nullptr) {
        lastReleases_ = std::move(state.releases);
    }
    return results;
}

VectorClock Checks::releasedAt(std::uint64_t address) {
    VectorClock released;
    lastReleases_.read(address, released);
    return released;
}

std::optional<Finding> Checks::onCopy(const Operation& operation, const Rectangle& destination,
                                      const Rectangle& source) {
    std::optional<Finding> race;
    for (const Rectangle* side : {&source, &destination}) {
        const bool writes = side == &destination;
        for (std::uint64_t row = 0; row < side->rows && side->allocation != nullptr; ++row) {
            const std::uint64_t begin = side->offset + row * side->pitch;
            const RangeUse use{side->allocation, begin,         begin + side->width, writes,
                               operation.stream, operation.last};
            if (!race && timeline.floor() < operation.first) {
                if (const std::optional<Clash> clash = findClash(use, &Timeline::overlapping)) {
                    race = raceBetween({&operation, writes ? Access::kWrite : Access::kRead},
                                       clash->other, *side->allocation, clash->offset);
                }
            }
            // Of a copy with gaps between its rows, later operations are checked against the first
            // and the last.
            if (side->pitch != side->width && (row == 0 || row + 1 == side->rows)) {
                remember(use);
            } else if (row == 0) {
                RangeUse all = use;
                all.end = begin + side->rows * side->width;
                remember(all);
            }
            if (!writes) {
                continue;
            }
            Shadow& shadow = shadows_.of(*side->allocation);
            if (source.allocation == nullptr) {
                shadow.markWritten(begin, side->width);
            } else {
                shadow.copyWritten(begin, shadows_.of(*source.allocation),
                                   source.offset + row * source.pitch, side->width);
            }
        }
    }
    return race;
}

std::optional<Finding> Checks::checkPitch(const Operation& copy, const Rectangle& side) {
    if (side.allocation == nullptr || !side.allocation->hasPadding()) {
        return std::nullopt;
    }
    return findCopyWithoutPitch(copy, side, shadows_.of(*side.allocation).padding);
}

std::optional<Finding> Checks::checkResult(const Operation& copy, const Rectangle& source) {
    return findUnwrittenResult(copy, source, shadows_.of(*source.allocation));
}

void Checks::onStreamOrderedMalloc(const Operation& operation, const Allocation& allocation) {
    remember({&allocation, 0, allocation.size, true, operation.stream, operation.last, true});
}

std::optional<Finding> Checks::onHostFree(const Operation& call, const Allocation& allocation) {
    const std::optional<Clash> clash =
        findClash({&allocation, 0, allocation.size, true}, &Timeline::unawaited, true);
    if (!clash) {
        return std::nullopt;
    }
    return raceBetween({&call, Access::kWrite}, clash->other, allocation, clash->offset);
}

void Checks::onFree(const Allocation& allocation) {
    shadows_.forget(allocation);
    const auto isOfIt = [&allocation](const RangeUse& use) {
        return use.allocation == &allocation;
    };
    uses_.erase(std::remove_if(uses_.begin(), uses_.end(), isOfIt), uses_.end());
}

std::optional<Finding> Checks::onHostAccess(const Allocation& allocation, std::uint64_t offset,
                                            HostUse use, const CallStack& at) {
    const bool writes = use != HostUse::kRead;
    const std::optional<Clash> clash =
        findClash({&allocation, offset, offset + 1, writes}, &Timeline::unawaited);
    if (!clash) {
        return std::nullopt;
    }
    const Sharing sharing = sharingBetween(use, at, clash->other);
    if (sharing == Sharing::kFlag) {
        timeline.hostWaits(timeline.record(clash->other.operation->stream));
    }
    if (sharing != Sharing::kRace) {
        return std::nullopt;
    }
    return raceBetween({nullptr, writes ? Access::kWrite : Access::kRead, {}, at.userLine()},
                       clash->other, allocation, offset);
}

std::optional<Checks::Clash> Checks::findClash(const RangeUse& use, Lookup lookup,
                                               bool skipsMalloc) {
    for (const RangeUse& other : uses_) {
        if (other.allocation != use.allocation || other.begin >= use.end ||
            use.begin >= other.end || !(other.writes || use.writes) || other.serial == use.serial ||
            (skipsMalloc && other.isMalloc)) {
            continue;
        }
        const Operation* operation = (timeline.*lookup)(other.serial);
        if (operation != nullptr && operation->program == nullptr) {
            return Clash{{operation, other.writes ? Access::kWrite : Access::kRead},
                         std::max(use.begin, other.begin)};
        }
    }
    const ShadowCells& cells = shadows_.of(*use.allocation).cells;
    Serial lastOver = 0;
    for (std::uint64_t cell = use.begin / 4; cell * 4 < use.end; ++cell) {
        if (!cells.isChunkUsed.empty() &&
            cells.isChunkUsed[cell / ShadowCells::kCellsAChunk] == 0) {
            cell |= ShadowCells::kCellsAChunk - 1;
            continue;
        }
        const std::uint64_t first = std::max(use.begin, cell * 4);
        const unsigned bytes =
            firstLanes(static_cast<unsigned>(std::min(use.end, cell * 4 + 4) - first))
            << (first % 4);
        // In the order of Access::Kind.
        const std::array<const Epoch*, 3> epochs{
            use.writes && cells.reads.get() != nullptr ? &cells.reads.get()[cell].first : nullptr,
            cells.writes.get() != nullptr ? &cells.writes.get()[cell] : nullptr,
            cells.atomics.get() != nullptr ? &cells.atomics.get()[cell] : nullptr};
        for (const Access::Kind kind : {Access::kWrite, Access::kAtomic, Access::kRead}) {
            const Epoch* epoch = epochs[kind];
            if (epoch == nullptr || (epoch->by.bytes & bytes) == 0 || epoch->block == lastOver) {
                continue;
            }
            if (const Operation* operation = (timeline.*lookup)(epoch->block)) {
                return Clash{
                    {operation,
                     kind == Access::kWrite && epoch->isAtomic() ? Access::kAtomic : kind, *epoch},
                    first};
            }
            lastOver = epoch->block;
        }
    }
    return std::nullopt;
}

// A later use in the same stream stands for an earlier one, so a loop of copies takes one entry.
void Checks::remember(const RangeUse& use) {
    for (RangeUse& known : uses_) {
        if (known.allocation == use.allocation && known.begin == use.begin &&
            known.end == use.end && known.writes == use.writes && known.stream == use.stream &&
            known.isMalloc == use.isMalloc) {
            known.serial = use.serial;
            return;
        }
    }
    // Forgetting the oldest can only hide a race, and keeps each call quick.
    constexpr std::size_t kMaxUses = 1024;
    if (uses_.size() == kMaxUses) {
        uses_.erase(uses_.begin());
    }
    uses_.push_back(use);
}

const std::vector<RangeUse>& Checks::unawaitedUses() {
    const auto isOver = [this](const RangeUse& use) {
        return timeline.unawaited(use.serial) == nullptr;
    };
    uses_.erase(std::remove_if(uses_.begin(), uses_.end(), isOver), uses_.end());
    return uses_;
}

}  // namespace sim
