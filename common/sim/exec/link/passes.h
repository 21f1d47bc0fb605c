// The passes over a decoded function, in this order: flow.cpp, idioms.cpp, gauges.cpp and rows.cpp.
// Then communication.cpp goes over the whole program.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "sim/exec/program.h"

namespace sim {

struct Loop {
    std::vector<std::uint32_t> pcs;
};

// Which of the instructions at these places write each row.
using Writers = std::multimap<RowIndex, Instruction*>;
inline Writers writersAmong(std::vector<Instruction>& code, const std::vector<std::uint32_t>& pcs) {
    Writers writers;
    for (const std::uint32_t pc : pcs) {
        for (unsigned i = 0; i < code[pc].outputCount; ++i) {
            writers.emplace(code[pc].outputs[i], &code[pc]);
        }
    }
    return writers;
}

// Ranks the edges, and returns the loops, each after those that it lies in.
std::vector<Loop> orderFlow(Function& function);
// Finds loads that synchronise although they are not written as atomics, and copies of structs.
// `isDebug` says that it was built with -G.
void markIdioms(Function& function, const std::vector<Loop>& loops, bool isDebug);
// The part of that which only such code needs.
void markUnoptimisedIdioms(Function& function);
// Finds what decides when each loop ends.
void markGauges(Function& function, const std::vector<Loop>& loops);
// Lets short-lived registers share rows, so that a warp's registers stay in the cache.
void packRows(Function& function);
// Finds whether blocks can hear from one another, which decides their order (exec/block_order.h).
void findCommunication(Program& program);

}  // namespace sim
