// Finds blocks that wait for a block which may not have started.
//
// CUDA starts blocks in no promised order, and never takes an SM from a block that runs. So a wait
// is safe only if the block that ends it is known to be running. Each block keeps two times, on a
// clock that ticks when an atomic or volatile write changes global memory:
//
//     announced   when it first made such a change
//     heard       the latest change by another block that it has read
//
// When a warp spins on a flag (spin_watch.h), the next block to change the flag is the one that it
// waited for. That block is known to have started if it was announced by the time last heard.
//
//     with tickets   A draws ticket 0 at time 1. B draws ticket 1, and so has heard time 1. B spins
//                    on A's flag, and A was announced at time 1: safe. A lock is safe in the same
//                    way.
//     by blockIdx    Block 1 has heard nothing, and spins. Block 0 sets its flag at time 2: a
//     guess.
//
// Guesses are reported if they could fill a GPU with blocks that wait: when the grid does not fit
// on the device, or when they form a chain, which grows with the input. A barrier among blocks that
// all fit is left alone, and so is a cooperative launch, whose blocks are all resident.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "sim/checks/spin_watch.h"
#include "sim/exec/block.h"

namespace sim {

// What the blocks of a launch share. Only the block with the turn makes atomic or volatile
// accesses.
struct LaunchWaits {
    // The block that ended a wait.
    struct Waker {
        std::uint64_t block = 0;
        std::uint64_t announced = 0;  // or 0 while the wait goes on
    };

    struct Flag {
        std::uint64_t changed = 0;  // the time of its last change
        std::uint64_t changer = 0;
        bool isBarrier = false;         // a block that changed it has gone on to spin on it
        std::shared_ptr<Waker> next{};  // for the blocks that spin on it now
    };

    // Adds the finding, if the guesses call for one.
    void judge(const Launch& launch, FindingSet& findings) const;

    std::uint64_t now = 0;
    std::unordered_map<std::uint64_t, Flag> flags;              // by address
    std::set<std::pair<std::uint64_t, std::uint64_t>> guesses;  // who waited, and for whom
    // Who read whose flag, in a grid that fits. At a barrier this goes both ways, and in a chain
    // not.
    std::set<std::pair<std::uint64_t, std::uint64_t>> polls;
    bool hasGuessAtBarrier = false;
    Finding firstGuess;
    std::uint32_t firstSite = 0;
};

class BlockWaits {
public:
    static bool applyTo(const Launch& launch);

    BlockWaits(const Block& block, LaunchWaits& launch) : block_(block), launch_(launch) {}

    void onBlockStart();
    void onInstruction(const Step& step) { spins_[step.warp.index()].onInstruction(step); }
    void onAccess(const Step& step, const Access& access);
    // Whether an atomic changed anything shows only after its effect.
    void afterAccess(const Step& step);

private:
    struct Wait {
        std::shared_ptr<const LaunchWaits::Waker> waker;
        std::uint64_t heard = 0;
    };

    void read(const Step& step, unsigned lane, LaunchWaits::Flag& flag);
    void change(LaunchWaits::Flag& flag);
    void noteGuess(const Step& step, unsigned lane, std::uint64_t waker);

    const Block& block_;
    LaunchWaits& launch_;
    std::uint64_t announced_ = 0;
    std::uint64_t heard_ = 0;
    std::uint64_t lastPolled_ = 0;  // the block whose flag it last read
    bool fits_ = false;
    std::vector<SpinWatch> spins_;  // by warp
    std::unordered_map<const LaunchWaits::Flag*, Wait> waits_;
    std::optional<Access> access_;  // the one that is taking effect
    Row before_{};                  // what its lanes' addresses held
};

}  // namespace sim
