// How much of a kernel's work runs. Work is counted in warp instructions, never in time, so the
// same blocks run on every machine.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "sim/sample/block_choice.h"

namespace sim {

std::uint64_t workOf(const Launch& launch, std::uint64_t blocks, const Results& results);
// The same for two launches of a kernel if their shapes and arguments are.
std::string signatureOf(const Launch& launch);

// The blocks of one launch come in lots, each as large as all before it. A launch that turns out to
// be cheap runs whole.
class BlockRation {
public:
    BlockRation(const Launch& launch, std::uint64_t seed, bool isKernelWellKnown);

    // For Launch::chooseBlocks.
    std::vector<std::uint64_t> next(const Results& soFar);
    [[nodiscard]] std::uint64_t given() const { return choice_.given(); }

private:
    const Launch& launch_;
    BlockChoice choice_;
    bool isKernelWellKnown_;
};

// A kernel's launches all run until it is well known. From then on, none runs that repeats an
// earlier one, and of those with new arguments only the first few, the 16th, the 32nd and so on.
class LaunchRation {
public:
    bool admits(const Launch& launch, std::uint32_t stream);
    void charge(const Launch& launch, std::uint64_t blocks, const Results& results);
    [[nodiscard]] bool isWellKnown() const;

private:
    std::uint64_t spent_ = 0;
    std::set<std::string> seen_;
};

}  // namespace sim
