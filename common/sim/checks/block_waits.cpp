#include "sim/checks/block_waits.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/checks/wording.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// Past this many addresses the check stops, which can hide a guess but never invents one.
constexpr std::size_t kMostFlags = 1U << 19;

// Of a wider access, the two halves are folded into one.
std::uint64_t heldAt(const Access& access, unsigned lane) {
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), access.at(lane), std::min<std::size_t>(access.size, sizeof halves));
    return halves[0] + 0x9e3779b97f4a7c15 * halves[1];
}

}  // namespace

bool BlockWaits::applyTo(const Launch& launch) {
    return launch.program->communication != Communication::kNone && launch.gridBarrier == 0 &&
           launch.grid.count() > 2;
}

void BlockWaits::onBlockStart() {
    announced_ = heard_ = 0;
    lastPolled_ = block_.index();
    fits_ = block_.launch().grid.count() <= block_.launch().blocksOnDevice();
    spins_.assign(block_.launch().warpsPerBlock(), {});
    waits_.clear();
}

void BlockWaits::onAccess(const Step& step, const Access& access) {
    if (access.region->space != Space::kGlobal || step.instruction.strength == Strength::kPlain) {
        return;
    }
    afterAccess(step);  // The lanes of one instruction may go to several buffers.
    if (launch_.flags.size() > kMostFlags) {
        return;
    }
    access_ = access;
    for (const unsigned lane : EachLane(access.lanes)) {
        before_[lane] = heldAt(access, lane);
    }
}

void BlockWaits::afterAccess(const Step& step) {
    if (!access_) {
        return;
    }
    const Access& access = *access_;
    LaneMask changing = 0;
    for (const unsigned lane : EachLane(access.lanes)) {
        changing |= heldAt(access, lane) != before_[lane] ? laneBit(lane) : 0;
    }
    const bool reads = access.kind != Access::kWrite && step.instruction.isResultUsed;
    const bool spins = reads && changing == 0 && spins_[step.warp.index()].onPoll(access);

    std::vector<LaunchWaits::Flag*> awaited;
    std::uint64_t previous = 0;
    for (const unsigned lane : EachLane(reads ? access.lanes : changing)) {
        const std::uint64_t address = access.region->address + access.offsets[lane];
        if (std::exchange(previous, address) == address) {
            continue;
        }
        LaunchWaits::Flag& flag = launch_.flags[address];
        if (reads) {
            read(step, lane, flag);
        }
        if (hasLane(changing, lane)) {
            change(flag);
        } else if (fits_ && flag.changed != 0 &&
                   std::exchange(lastPolled_, flag.changer) != flag.changer) {
            launch_.polls.emplace(block_.index(), flag.changer);
        }
        if (spins) {
            flag.isBarrier =
                flag.isBarrier || (flag.changed != 0 && flag.changer == block_.index());
            awaited.push_back(&flag);
        }
    }
    for (LaunchWaits::Flag* flag : awaited) {
        if (!flag->next) {
            flag->next = std::make_shared<LaunchWaits::Waker>();
        }
        waits_[flag] = {flag->next, heard_};
    }
    access_.reset();
}

// A wait is judged when the block looks again, so a flag that it has stopped watching is left out.
void BlockWaits::read(const Step& step, unsigned lane, LaunchWaits::Flag& flag) {
    if (flag.changer != block_.index()) {
        heard_ = std::max(heard_, flag.changed);
    }
    const auto wait = waits_.find(&flag);
    if (wait == waits_.end() || wait->second.waker->announced == 0) {
        return;
    }
    const LaunchWaits::Waker& waker = *wait->second.waker;
    if (waker.block != block_.index() && waker.announced > wait->second.heard) {
        launch_.hasGuessAtBarrier = launch_.hasGuessAtBarrier || flag.isBarrier;
        noteGuess(step, lane, waker.block);
    }
    waits_.erase(wait);
}

void BlockWaits::change(LaunchWaits::Flag& flag) {
    flag.changed = ++launch_.now;
    flag.changer = block_.index();
    announced_ = announced_ != 0 ? announced_ : flag.changed;
    if (flag.next) {
        *std::exchange(flag.next, nullptr) = {block_.index(), announced_};
    }
}

void BlockWaits::noteGuess(const Step& step, unsigned lane, std::uint64_t waker) {
    if (launch_.guesses.empty()) {
        const Region& region = *access_->region;
        const auto offset = static_cast<std::int64_t>(access_->offsets[lane]);
        Finding& finding = launch_.firstGuess;
        launch_.firstSite = step.warp.site(step.instruction);
        finding.memory = describe(region);
        finding.what = concat(capitalized(block_.nameThread(step.warp.thread(lane))),
                              " waits here for block ", block_.launch().grid.nameAt(waker),
                              " to write ", describePlace(region, offset, access_->size),
                              ", but that block may not have started.");
    }
    launch_.guesses.emplace(block_.index(), waker);
}

void LaunchWaits::judge(const Launch& launch, FindingSet& findings) const {
    std::set<std::uint64_t> waiters;
    std::set<std::uint64_t> wakers;
    bool isBarrier = hasGuessAtBarrier;
    for (const auto& [waiter, waker] : guesses) {
        waiters.insert(waiter);
        wakers.insert(waker);
        isBarrier = isBarrier || polls.count({waker, waiter}) != 0;
    }
    const bool isChain = !isBarrier && wakers.size() > 1;
    if (waiters.size() < 2 || (!isChain && launch.grid.count() <= launch.blocksOnDevice())) {
        return;
    }
    findings.add({Kind::kBlockOrder, firstSite, Severity::kWarning}, 1, [&](Finding& finding) {
        finding.where = launch.program->sites[firstSite];
        finding.memory = firstGuess.memory;
        finding.what = firstGuess.what +
                       " CUDA does not promise to start blocks in the order of blockIdx, and if "
                       "waiting blocks fill the GPU, the kernel hangs.";
        finding.advice =
            isBarrier ? "End the kernel here and launch a second one, or use a cooperative launch."
                      : "Let one thread draw the block's number, as in tile = atomicAdd(counter, "
                        "1), use that in place of blockIdx, and wait only for lower numbers.";
    });
}

}  // namespace sim
