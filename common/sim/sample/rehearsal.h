// How a sampled launch runs when its time is to be predicted.
//
// The timing model needs blocks that behave as they would on a GPU, so nothing may be cut out of
// them as taint.h would. A launch that values from skipped work would steer is therefore
// *rehearsed*: it runs uncut and unchecked, and whatever goes wrong in it is no finding. Where it
// reads a word that a skipped block should have written, it gets a *guess*: one of the values that
// the sampled blocks wrote to that buffer. So the second pass of a radix sort still sees random
// keys.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "sim/exec/launch.h"
#include "sim/exec/observer.h"

namespace sim {

// Chooses the blocks, for Launch::chooseBlocks. First come `probes`, the first and the last, and
// then others from all over the grid, for longer if they differ. Blocks that wait for earlier ones
// run from the start of the grid instead.
class TimingRation {
public:
    TimingRation(const Launch& launch, std::vector<std::uint64_t> probes, bool isKernelWellKnown);

    std::vector<std::uint64_t> next(const Results& soFar);
    [[nodiscard]] std::uint64_t given() const { return given_.size(); }

private:
    std::vector<std::uint64_t> take(std::uint64_t count);

    const Launch& launch_;
    std::vector<std::uint64_t> first_;
    bool isInOrder_;
    std::uint64_t enough_;
    std::set<std::uint64_t> given_;
    std::uint64_t draws_ = 0;
    // Of the latest lot, and of all before it.
    std::uint64_t lotSize_ = 0;
    std::uint64_t earlierWork_ = 0;
    bool areBlocksAlike_ = true;
};

class Guesses {
public:
    explicit Guesses(std::set<std::uint32_t> incompleteBuffers)
        : incomplete_(std::move(incompleteBuffers)) {}

    // Fills in the words of a read that hold what new memory does. Only for one thread at a time.
    void fillIn(const Access& read);
    [[nodiscard]] bool areNeeded() const { return !incomplete_.empty(); }

private:
    std::set<std::uint32_t> incomplete_;  // by Allocation::id
    std::map<std::uint32_t, std::vector<std::uint32_t>> written_;
};

// In place of the checks, this observer only keeps the counters and makes the guesses.
std::unique_ptr<Observer> makeRehearsalObserver(Block& block, Guesses& guesses);

}  // namespace sim
