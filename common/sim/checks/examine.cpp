// One access against the history of the cells that it touches.
#include <algorithm>
#include <cstring>

#include "sim/checks/race_report.h"
#include "sim/checks/races.h"

namespace sim {
namespace {

Access::Kind kindOf(const Stamp& writer) {
    return writer.isAtomic() ? Access::kAtomic : Access::kWrite;
}

// Of the threads that wrote a cell's bytes, one that shares a byte with `self`, and is not `self`
// if there is such a one.
Stamp writerOf(const Stamp& all, const Stamp& self) {
    const unsigned each = all.by.bytesEach;
    if (each == 0) {
        return all;
    }
    Stamp chosen = all;
    unsigned thread = all.by.thread;
    for (unsigned bytes = firstLanes(each) << firstLane(all.by.bytes); (bytes & all.by.bytes) != 0;
         bytes <<= each, ++thread) {
        if ((bytes & self.by.bytes) == 0) {
            continue;
        }
        chosen.by.thread = thread;
        chosen.by.bytes = bytes;
        if (thread != self.by.thread) {
            break;
        }
    }
    return chosen;
}

class Examination {
public:
    Examination(const Access& access, const Viewpoint& viewpoint, History& history,
                const LaunchState& launch, FindingSet& findings)
        : access_(access),
          horizon_(viewpoint.horizon),
          launch_(launch),
          findings_(findings),
          shift_(history.cellShift),
          floor_(access.region->space == Space::kShared ? horizon_.block : launch.timeline.floor()),
          self_{horizon_.block, horizon_.now, {viewpoint.site, 0, 0, 0, viewpoint.mark}} {
        const bool isAtomic = viewpoint.mark == Accessor::kAtomic && history.keepsAtomicsApart;
        const bool reads = access.kind == Access::kRead;
        reads_ = reads ? history.reads.need() : history.reads.get();
        writes_ = !reads && !isAtomic ? history.writes.need() : history.writes.get();
        atomics_ = !reads && isAtomic ? history.atomics.need() : history.atomics.get();
    }

    void run() {
        if (access_.kind == Access::kRead) {
            forEachCell<&Examination::read>();
        } else {
            forEachCell<&Examination::write>();
        }
        if (access_.region->space != Space::kGlobal) {
            return;
        }
        for (const RangeUse& copy : launch_.overlappingCopies) {
            compareWithCopy(copy);
        }
    }

private:
    template <void (Examination::*kVisit)(std::uint64_t, const Stamp&)>
    void forEachCell() {
        const std::uint64_t cellBytes = std::uint64_t{1} << shift_;
        const std::uint64_t cells = (access_.size + cellBytes - 1) >> shift_;
        const unsigned bytes = (1U << std::min<std::uint64_t>(access_.size, cellBytes)) - 1;
        Stamp self = self_;
        for (const unsigned lane : EachLane(access_.lanes)) {
            const std::uint64_t offset = access_.offsets[lane];
            self.by.thread = horizon_.warp * kWarpSize + lane;
            self.by.bytes = bytes << (offset & (cellBytes - 1));
            for (std::uint64_t i = 0; i < cells; ++i) {
                (this->*kVisit)((offset >> shift_) + i, self);
            }
        }
    }

    // The quick and usual way to be ordered, which an empty stamp is too.
    [[nodiscard]] bool isLongAgo(const Stamp& earlier) const {
        return earlier.block < floor_ ||
               (earlier.block == horizon_.block && earlier.time < horizon_.blockSync);
    }

    [[nodiscard]] bool isOrdered(const Stamp& earlier, bool wasRead, const Stamp& self) const {
        if (isLongAgo(earlier)) {
            return true;
        }
        if (earlier.block < launch_.operation.first) {
            return launch_.timeline.overlapping(earlier.block) == nullptr;
        }
        if (earlier.block == horizon_.block &&
            horizon_.follows(earlier.by.thread, earlier.time, wasRead,
                             self.by.thread % kWarpSize)) {
            return true;
        }
        return horizon_.acquiredAt != 0 && launch_.releases.orders(earlier, wasRead, horizon_);
    }

    [[nodiscard]] bool races(const Stamp& earlier, bool wasRead, const Stamp& self) const {
        const auto isStrong = [](const Stamp& s) {
            return s.by.mark == Accessor::kVolatile || s.by.mark == Accessor::kAtomic;
        };
        const bool areAtomic =
            isStrong(earlier) && isStrong(self) &&
            (earlier.by.mark == Accessor::kAtomic || self.by.mark == Accessor::kAtomic);
        return (earlier.by.bytes & self.by.bytes) != 0 && !areAtomic &&
               !isOrdered(earlier, wasRead, self);
    }

    [[gnu::always_inline]] void read(std::uint64_t cell, const Stamp& self) {
        if (writes_ != nullptr && !isLongAgo(writes_[cell])) {
            readAfterWrite(cell, self);
        }
        if (atomics_ != nullptr && !isLongAgo(atomics_[cell])) {
            compare(cell, atomics_[cell], Access::kAtomic, self);
        }
        Readers& readers = reads_[cell];
        if (isLongAgo(readers.first)) {
            readers = {self, {}};
        } else if (readers.first.block != horizon_.block &&
                   readers.first.block >= launch_.operation.first &&
                   horizon_.acquiredRelease == 0) {
            return;  // Another block's read races with every write that this one could.
        } else {
            addReader(readers, self);
        }
    }

    void addReader(Readers& readers, const Stamp& self) const {
        const Stamp& first = readers.first;
        const bool hasSecond = readers.second.bytes != 0;
        const bool isSameBlock = first.block == horizon_.block;
        const bool mayBeOrdered =
            !isSameBlock || first.time < horizon_.latestSync || first.by.thread == self.by.thread;
        if (mayBeOrdered && isOrdered(first, true, self) &&
            (!hasSecond || isOrdered({first.block, first.time, readers.second}, true, self))) {
            readers = {self, {}};
        } else if (isSameBlock && !hasSecond) {
            readers.second = self.by;
        }
    }

    void readAfterWrite(std::uint64_t cell, const Stamp& self) {
        const Stamp writer = writerOf(writes_[cell], self);
        // A warp whose lanes all stored the one value reads back its own.
        const bool isOwnValue =
            writer.by.mark == Accessor::kRepeated && writer.block == self.block &&
            writer.by.thread / kWarpSize == horizon_.warp && writer.time != Stamp::kUnderWay;
        if (!isOwnValue) {
            compare(cell, writer, kindOf(writer), self);
        }
    }

    [[gnu::always_inline]] void write(std::uint64_t cell, const Stamp& self) {
        const bool isQuiet = (writes_ == nullptr || isLongAgo(writes_[cell])) &&
                             (reads_ == nullptr || isLongAgo(reads_[cell].first)) &&
                             (atomics_ == nullptr || isLongAgo(atomics_[cell]));
        if (!isQuiet) {
            writeAfterOthers(cell, self);
        } else if (self.isAtomic()) {
            recordAtomic(cell, self);
        } else {
            writes_[cell] = self;
        }
    }

    // An earlier stamp stays if it races with more of what may follow.
    void recordAtomic(std::uint64_t cell, const Stamp& self) {
        Stamp& latest = (atomics_ != nullptr ? atomics_ : writes_)[cell];
        if (latest.isAtomic() ? isOrdered(latest, false, self) : latest.block < floor_) {
            latest = self;
        }
    }

    void writeAfterOthers(std::uint64_t cell, Stamp self) {
        const bool isAtomic = self.isAtomic();
        const Stamp writer = writes_ != nullptr ? writerOf(writes_[cell], self) : Stamp{};
        if (races(writer, false, self)) {
            const bool isRepeat = !isAtomic && !writer.isAtomic() && storesSameValue(cell, self);
            report(cell, writer, kindOf(writer), self,
                   isRepeat ? Severity::kWarning : Severity::kError);
            if (isRepeat) {
                self.by.mark = Accessor::kRepeated;
            }
        }
        if (reads_ != nullptr && self.by.mark != Accessor::kRepeated) {
            const Readers& readers = reads_[cell];
            compare(cell, readers.first, Access::kRead, self);
            compare(cell, {readers.first.block, readers.first.time, readers.second}, Access::kRead,
                    self);
        }
        if (!isAtomic) {
            if (atomics_ != nullptr) {
                compare(cell, atomics_[cell], Access::kAtomic, self);
            }
            recordWrite(writes_[cell], self);
        } else {
            recordAtomic(cell, self);
        }
    }

    // Neighbouring threads that write neighbouring bytes of one cell share its stamp.
    void recordWrite(Stamp& latest, const Stamp& self) const {
        const Accessor before = latest.by;
        const unsigned each = access_.size;
        const bool goesOn =
            each <= 2 && latest.block == self.block && latest.time == self.time &&
            before.site == self.by.site && before.mark == self.by.mark &&
            each == (before.bytesEach != 0 ? before.bytesEach : countLanes(before.bytes)) &&
            firstLane(self.by.bytes) == firstLane(before.bytes) + countLanes(before.bytes) &&
            self.by.thread == before.thread + countLanes(before.bytes) / each;
        if (goesOn) {
            latest.by.bytes |= self.by.bytes;
            latest.by.bytesEach = each;
        } else {
            latest = self;
        }
    }

    // Memory does not yet hold what lower lanes of this same instruction store.
    [[nodiscard]] bool storesSameValue(std::uint64_t cell, const Stamp& self) const {
        const unsigned lane = self.by.thread % kWarpSize;
        const std::uint64_t offset = access_.offsets[lane];
        const std::byte* before = access_.at(lane);
        for (const std::size_t lower : EachLane(access_.lanes & firstLanes(lane))) {
            if (access_.offsets[lower] == offset) {
                before = access_.data + lower * access_.size;
            }
        }
        const std::uint64_t skipped = std::max(cell << shift_, offset) - offset;
        return std::memcmp(before + skipped,
                           access_.data + std::size_t{lane} * access_.size + skipped,
                           std::min(access_.size, 1U << shift_)) == 0;
    }

    void compare(std::uint64_t cell, const Stamp& earlier, Access::Kind kind, const Stamp& self) {
        if (races(earlier, kind == Access::kRead, self)) {
            report(cell, earlier, kind, self, Severity::kError);
        }
    }

    void compareWithCopy(const RangeUse& copy) {
        if (copy.allocation != access_.region || (!copy.writes && access_.kind == Access::kRead)) {
            return;
        }
        Stamp self = self_;
        for (const unsigned lane : EachLane(access_.lanes)) {
            const std::uint64_t offset = access_.offsets[lane];
            self.by.bytes = 1U << (offset % 4);
            if (offset >= copy.end || offset + access_.size <= copy.begin) {
                continue;
            }
            self.by.thread = horizon_.warp * kWarpSize + lane;
            report(offset >> shift_, {copy.serial, 0, {}},
                   copy.writes ? Access::kWrite : Access::kRead, self, Severity::kError);
        }
    }

    // The reading line gets the finding, so that one missing barrier is one finding.
    void report(std::uint64_t cell, const Stamp& earlier, Access::Kind kind, const Stamp& self,
                Severity severity) {
        const bool isSameLaunch = earlier.block >= launch_.operation.first;
        // The toolkit's own kernels order their accesses in ways that the checks cannot follow.
        const std::vector<bool>& isUsers = launch_.operation.program->isUsersSite;
        if (isSameLaunch && !isUsers[self.by.site] && !isUsers[earlier.by.site] &&
            launch_.operation.program->isLibrarys()) {
            return;
        }
        Racer blamed{&launch_.operation, access_.kind, self};
        Racer other{isSameLaunch ? &launch_.operation : launch_.timeline.overlapping(earlier.block),
                    kind, earlier};
        if (isSameLaunch && (kind == Access::kRead || access_.kind == Access::kAtomic)) {
            std::swap(blamed, other);
        }

        const Region& region = *access_.region;
        const auto variety =
            static_cast<std::uint8_t>(2 * static_cast<int>(reachOf(blamed, other)) +
                                      (region.space == Space::kShared ? 1 : 0));
        findings_.add({Kind::kRace, blamed.stamp.by.site, severity, variety}, 1,
                      [&](Finding& finding) {
                          const std::uint64_t byte = (cell << shift_) + firstLane(self.by.bytes);
                          const unsigned element = access_.instruction->modifiers.type.bytes();
                          describeRace(blamed, other, region,
                                       (byte - region.start) / element * element, element, finding);
                      });
    }

    const Access& access_;
    const Horizon& horizon_;
    const LaunchState& launch_;
    FindingSet& findings_;
    const unsigned shift_;
    const Serial floor_;
    const Stamp self_;
    Readers* reads_ = nullptr;
    Stamp* writes_ = nullptr;
    Stamp* atomics_ = nullptr;
};

}  // namespace

void examine(const Access& access, const Viewpoint& viewpoint, History& history,
             const LaunchState& launch, FindingSet& findings) {
    Examination(access, viewpoint, history, launch, findings).run();
}

}  // namespace sim
