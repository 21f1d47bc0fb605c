// Tells a warp that only waits for memory to change from one that looks at a flag as it works.
//
// Between two reads of one flag by one instruction, it sums up all that the warp compares, and the
// addresses that decide when its loops end. If two such laps give the same sum, the warp has come
// no further, and never will until another thread writes.
//
//     while (flags[i] == 0) {}                         spins
//     while (flags[i] == 0) { ++polls; }               spins, as the count decides nothing
//     for (j = 0; j < n && !*found; ++j) { ... }       does not, since j differs from lap to lap
#pragma once

#include <array>
#include <cstdint>

#include "sim/exec/observer.h"
#include "sim/ptx/module.h"

namespace sim {

class SpinWatch {
public:
    void onInstruction(const Step& step) {
        const Instruction& instruction = step.instruction;
        if (!hasRepeated_) {
            return;
        }
        if (instruction.gauge == Gauge::kAddress) {
            sum_ += digest(step.input(0), step.lanes, instruction.next.pc);
        } else if (instruction.statement != nullptr &&
                   instruction.statement->opcode.compare(0, 4, "setp") == 0) {
            sum_ += digest(step.input(1), step.lanes,
                           digest(step.input(0), step.lanes, instruction.next.pc));
        }
    }

    // Takes a volatile or atomic read that changed nothing, and returns whether the warp spins.
    bool onPoll(const Access& access) {
        const std::uint64_t key = digest(access.offsets, access.lanes, access.instruction->next.pc);
        Poll& poll = polls_[key % polls_.size()];
        if (poll.key != key) {
            poll = {key, sum_, 0};
            return false;
        }
        hasRepeated_ = true;
        const std::uint64_t lap = sum_ - poll.sum;
        const bool spins = lap != 0 && lap == poll.lap;
        poll = {key, sum_, lap};
        return spins;
    }

private:
    struct Poll {
        std::uint64_t key = 0;  // of the instruction and its addresses
        std::uint64_t sum = 0;  // when it last ran
        std::uint64_t lap = 0;  // what was added since the time before that
    };

    template <typename Values>
    static std::uint64_t digest(const Values& values, LaneMask lanes, std::uint64_t seed) {
        constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
        for (const unsigned lane : EachLane(lanes)) {
            seed = (seed * kMixer + values[lane] + lane + 1) * kMixer;
            seed ^= seed >> 32;
        }
        return seed;
    }

    std::array<Poll, 31> polls_{};
    std::uint64_t sum_ = 0;
    bool hasRepeated_ = false;  // Until then nothing is summed, as that takes time.
};

}  // namespace sim
