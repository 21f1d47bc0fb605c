// Tells whether the places that a store writes depend on the data, as in a compaction or a scatter,
// or only on the launch, as in a transpose.
//
// It is a taint analysis of the kernel's code. Whatever is loaded from memory is data, and so is
// all that is computed from it. A store depends on the data if its address is data, or if a branch
// on data can skip it. In `if (i < n) out[i] = in[i]` neither holds; in `if (in[i] > 0) out[i] = 1`
// the second does. In doubt, the answer is yes.
#pragma once

#include <functional>

#include "sim/exec/program.h"

namespace sim {

bool dependsOnData(const Program& program, const Instruction& store);

// The same test for any load, store, atomic or barrier, with the kernel analysed only once.
std::function<bool(const Instruction&)> dataDependenceIn(const Program& program);

}  // namespace sim
