// Recognises what the source meant, where the instructions alone would look like a mistake.
//
// Three idioms read, with an ordinary or volatile load, what other threads are changing, and are
// right to. Such a load counts as atomic, so that it is no race.
#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "sim/exec/link/passes.h"
#include "sim/exec/tile.h"

namespace sim {
namespace {

template <std::size_t kSize>
bool isAmong(RowIndex row, const std::array<RowIndex, kSize>& rows, unsigned count) {
    return std::find(rows.begin(), rows.begin() + count, row) != rows.begin() + count;
}

bool writes(const Instruction& instruction, RowIndex row) {
    return isAmong(row, instruction.outputs, instruction.outputCount);
}

void noteUsedResults(Function& function) {
    std::vector<bool> isRead(function.rowCount);
    for (const Instruction& instruction : function.code) {
        for (unsigned i = 0; i < instruction.inputCount; ++i) {
            isRead[instruction.inputs[i]] = true;
        }
        if (instruction.guard != kNoRow) {
            isRead[instruction.guard] = true;
        }
        if (instruction.tile) {
            instruction.tile->forEachRow(
                [&isRead](RowIndex row, bool isWrite) { isRead[row] = isRead[row] || !isWrite; });
        }
    }
    for (Instruction& instruction : function.code) {
        for (unsigned i = 0; i < instruction.outputCount; ++i) {
            instruction.isResultUsed = instruction.isResultUsed || isRead[instruction.outputs[i]];
        }
    }
}

// Most functions have no read that another thread could change, and are spared the search.
Writers allWritersIn(Function& function) {
    const bool hasStrongAccess =
        std::any_of(function.code.begin(), function.code.end(), [](const Instruction& each) {
            return each.strength != Strength::kPlain || each.role == Role::kAtomic;
        });
    std::vector<std::uint32_t> pcs(hasStrongAccess ? function.code.size() : 0);
    std::iota(pcs.begin(), pcs.end(), 0);
    return writersAmong(function.code, pcs);
}

// Marks the loads and atomics from which a row's value comes, through the instructions that
// `follows` accepts.
template <typename Follows, typename Mark>
void traceBack(const Writers& writers, RowIndex start, const Follows& follows, const Mark& mark) {
    std::set<RowIndex> seen{start};
    for (std::vector<RowIndex> pending{start}; !pending.empty();) {
        const auto [begin, end] = writers.equal_range(pending.back());
        pending.pop_back();
        for (auto each = begin; each != end; ++each) {
            Instruction& instruction = *each->second;
            if (instruction.role == Role::kLoad || instruction.role == Role::kAtomic) {
                mark(instruction);
            }
            for (unsigned i = 0; follows(instruction) && i < instruction.inputCount; ++i) {
                if (seen.insert(instruction.inputs[i]).second) {
                    pending.push_back(instruction.inputs[i]);
                }
            }
        }
    }
}

bool computes(const Instruction& instruction) {
    return instruction.role < Role::kLoad || instruction.role == Role::kExchange ||
           instruction.role == Role::kBarrier;
}

// while (*flag == 0) {}: a volatile load that decides a branch of a loop which does not move its
// address.
void markFlags(const Function& function, const Loop& loop, const Writers& inLoop) {
    const auto markIfStill = [&](Instruction& load) {
        const bool moves = inLoop.count(load.inputs[0]) > 0;
        if (load.strength == Strength::kVolatile && !moves) {
            load.strength = Strength::kAtomic;
        }
    };
    for (const std::uint32_t pc : loop.pcs) {
        const Instruction& branch = function.code[pc];
        if (branch.role == Role::kBranch && branch.guard != kNoRow) {
            traceBack(inLoop, branch.guard, computes, markIfStill);
        }
    }
}

// The strong reads that decide when a loop ends. In global memory a volatile one is a flag even if
// its address moves, as in a look-back, or if it is the first look, in front of the loop. `global`
// is the space that loads of global memory name, which under -G is the generic one.
void markWaits(const Function& function, const Loop& loop, const Writers& inLoop,
               const Writers& all, Space global) {
    std::vector<bool> isInside(function.code.size() + 1);
    for (const std::uint32_t pc : loop.pcs) {
        isInside[pc] = true;
    }
    std::vector<RowIndex> exits;
    for (const std::uint32_t pc : loop.pcs) {
        const Instruction& branch = function.code[pc];
        if (branch.role == Role::kBranch && branch.guard != kNoRow &&
            !(isInside[pc + 1] && isInside[branch.targets[0].pc])) {
            exits.push_back(branch.guard);
        }
    }
    bool waits = false;
    const auto markWait = [&waits](Instruction& read) {
        read.isWait = read.strength != Strength::kPlain;
        waits = waits || read.isWait;
    };
    const auto markFlag = [global](Instruction& load) {
        if (load.strength == Strength::kVolatile && load.space == global) {
            load.strength = Strength::kAtomic;
            load.isWait = true;
        }
    };
    for (const RowIndex guard : exits) {
        traceBack(inLoop, guard, computes, markWait);
        if (std::exchange(waits, false)) {
            traceBack(all, guard, computes, markFlag);
        }
    }
}

// old = *p; do { ... old = atomicCAS(p, old, ...); }: the first guess, which the swap verifies.
void markGuesses(const Writers& all, const Instruction& swap) {
    traceBack(
        all, swap.inputs[1],
        [](const Instruction& instruction) { return instruction.role == Role::kMove; },
        [](Instruction& load) { load.strength = Strength::kAtomic; });
}

// if (v > *p) atomicMax(p, v): a look that only saves an atomic.
void markPreviews(Function& function, std::size_t atomicPc) {
    const Instruction& atomic = function.code[atomicPc];
    bool isConditional = atomic.guard != kNoRow;
    for (std::size_t pc = atomicPc; pc-- > 0;) {
        Instruction& earlier = function.code[pc];
        if (earlier.role == Role::kBarrier || writes(earlier, atomic.inputs[0])) {
            return;
        }
        isConditional = isConditional || earlier.role == Role::kBranch;
        if (isConditional && earlier.role == Role::kLoad && earlier.inputs[0] == atomic.inputs[0] &&
            earlier.offset == atomic.offset) {
            earlier.strength = Strength::kAtomic;
        }
    }
}

// a[i] = b[j]: stores of different types, from one line and through one pointer.
void markFields(Function& function, std::size_t storePc) {
    constexpr std::size_t kReach = 32;
    Instruction& store = function.code[storePc];
    for (std::size_t pc = storePc - std::min(storePc, kReach); pc < storePc; ++pc) {
        Instruction& earlier = function.code[pc];
        const Type own = store.modifiers.type;
        const Type other = earlier.modifiers.type;
        if (earlier.role == Role::kStore && earlier.site == store.site &&
            earlier.inputs[0] == store.inputs[0] &&
            (own.bits != other.bits || own.isReal() != other.isReal())) {
            earlier.storesField = store.storesField = true;
        }
    }
}

// *p += x: a load and then a store, on one line and at one address.
void markUpdate(Function& function, std::size_t storePc) {
    constexpr std::size_t kReach = 64;
    Instruction& store = function.code[storePc];
    for (std::size_t pc = storePc; pc-- > storePc - std::min(storePc, kReach);) {
        Instruction& earlier = function.code[pc];
        if (writes(earlier, store.inputs[0]) || earlier.role == Role::kBarrier ||
            (earlier.role == Role::kStore && earlier.site == store.site)) {
            return;
        }
        if (earlier.role == Role::kLoad && earlier.site == store.site &&
            earlier.inputs[0] == store.inputs[0] && earlier.offset == store.offset) {
            earlier.isUpdate = store.isUpdate = true;
        }
    }
}

}  // namespace

void markIdioms(Function& function, const std::vector<Loop>& loops, bool isDebug) {
    constexpr unsigned kSwapInputs = 3;
    noteUsedResults(function);
    const Writers all = allWritersIn(function);
    for (const Loop& loop : loops) {
        const auto isStrong = [&function](std::uint32_t pc) {
            return function.code[pc].strength != Strength::kPlain && function.code[pc].isResultUsed;
        };
        if (std::any_of(loop.pcs.begin(), loop.pcs.end(), isStrong)) {
            const Writers inLoop = writersAmong(function.code, loop.pcs);
            markFlags(function, loop, inLoop);
            markWaits(function, loop, inLoop, all, isDebug ? Space::kGeneric : Space::kGlobal);
        }
    }
    for (std::size_t pc = 0; pc < function.code.size(); ++pc) {
        const Instruction& instruction = function.code[pc];
        if (instruction.role == Role::kStore) {
            markFields(function, pc);
            markUpdate(function, pc);
        }
        if (instruction.role != Role::kAtomic) {
            continue;
        }
        if (instruction.inputCount == kSwapInputs) {
            markGuesses(all, instruction);
        }
        markPreviews(function, pc);
    }
    if (isDebug) {
        markUnoptimisedIdioms(function);
    }
}

}  // namespace sim
