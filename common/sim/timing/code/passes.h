// The steps by which one function's instructions get their costs, in the order below.
#pragma once

#include <vector>

#include "sim/timing/code/code.h"
#include "sim/timing/code/values.h"

namespace sim::timing {

// So many machine instructions of each kind.
struct Mix {
    float fp32 = 0;
    float integer = 0;   // logic, shifts, comparisons and selections
    float add = 0;       // integer adds and moves, which either integer unit can do
    float multiply = 0;  // of integers
    float special = 0;
    float fp64 = 0;
    float other = 0;  // they take only an issue slot
    // Of the ordinary instructions, those that wait for each other. 0 means all.
    float chain = 0;
    float wide = 0;  // multiplies that give 64 bits
};

Cost costOf(const Mix& mix, const Gpu& gpu);

struct Lowering {
    const Function& function;
    const Values& values;
    const Gpu& gpu;
    std::vector<Op> ops{};
    // Instructions with the same number lie in one basic block.
    std::vector<std::uint32_t> stretches{};
};

// costs.cpp: each instruction by itself.
Op describe(const Instruction& instruction, const Values& values, const Gpu& gpu);
// folding.cpp
void foldInstructions(Lowering& lowering);
void vectoriseSharedAccesses(Lowering& lowering);
// branches.cpp
void predicateBranches(Lowering& lowering);
void unrollLoops(Lowering& lowering);

}  // namespace sim::timing
