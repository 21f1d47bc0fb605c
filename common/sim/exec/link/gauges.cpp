// Marks the instructions that decide when a loop ends, for exec/loop_watch.h to read. They are
// found by walking back from the conditions of the loop's exits, through what the loop computes.
#include <algorithm>
#include <map>
#include <set>

#include "sim/exec/link/passes.h"
#include "sim/ptx/module.h"

namespace sim {
namespace {

Gauge gaugeOf(const Instruction& instruction) {
    if (instruction.role == Role::kLoad) {
        return Gauge::kAddress;
    }
    const std::string& opcode = instruction.statement->opcode;
    if (opcode.rfind("setp.", 0) != 0 || instruction.inputCount < 2) {
        return Gauge::kNone;
    }
    const bool testsEquality = opcode.rfind("setp.eq", 0) == 0 || opcode.rfind("setp.ne", 0) == 0;
    return testsEquality ? Gauge::kEquality : Gauge::kOrder;
}

// Returns whether the row depends on data: on a plain load, on other threads, or on which of
// several assignments has run, as a flag does.
bool markSources(RowIndex start, const Writers& writers) {
    bool isData = false;
    std::set<RowIndex> seen{start};
    for (std::vector<RowIndex> pending{start}; !pending.empty();) {
        const auto [begin, end] = writers.equal_range(pending.back());
        pending.pop_back();
        for (auto each = begin; each != end; ++each) {
            Instruction& writer = *each->second;
            writer.gauge = gaugeOf(writer);
            isData = isData || each != begin || (writer.role >= Role::kLoad && !writer.isWait);
            const bool isAccess = writer.role == Role::kLoad || writer.role == Role::kAtomic;
            for (unsigned i = 0; !isAccess && i < writer.inputCount; ++i) {
                if (seen.insert(writer.inputs[i]).second) {
                    pending.push_back(writer.inputs[i]);
                }
            }
        }
    }
    return isData;
}

void markLoop(std::vector<Instruction>& code, const Loop& loop) {
    std::vector<bool> isInside(code.size() + 1);
    const Writers writers = writersAmong(code, loop.pcs);
    for (const std::uint32_t pc : loop.pcs) {
        isInside[pc] = true;
    }
    std::uint64_t rank = 0;
    for (const std::uint32_t pc : loop.pcs) {
        Instruction& instruction = code[pc];
        std::vector<Edge> edges = instruction.targets;
        edges.push_back(instruction.next);
        bool leaves = instruction.role == Role::kReturn;
        for (const Edge& edge : edges) {
            leaves = leaves || !isInside[edge.pc];
            rank = edge.closesLoop && isInside[edge.pc] ? std::max(rank, edge.rank) : rank;
        }
        if (leaves && instruction.guard != kNoRow && markSources(instruction.guard, writers)) {
            instruction.gauge = Gauge::kData;
        }
    }
    for (const std::uint32_t pc : loop.pcs) {
        code[pc].loopRank = rank;
    }
}

}  // namespace

void markGauges(Function& function, const std::vector<Loop>& loops) {
    for (const Loop& loop : loops) {
        markLoop(function.code, loop);
    }
    // A recursion may run for long with no loop at all.
    for (Instruction& instruction : function.code) {
        if (instruction.role == Role::kCall) {
            instruction.gauge = Gauge::kCall;
            instruction.loopRank = instruction.next.rank;
        }
    }
}

}  // namespace sim
