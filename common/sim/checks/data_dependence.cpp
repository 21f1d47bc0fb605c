#include "sim/checks/data_dependence.h"

#include <algorithm>
#include <map>

#include "sim/exec/tile.h"

namespace sim {
namespace {

using Code = std::vector<Instruction>;

bool isJump(const Instruction& instruction) {
    return instruction.role == Role::kBranch || instruction.role == Role::kReturn;
}

// Which values are data. Temporaries share rows, so within a run of code that no branch enters, a
// row holds what was last put in it. At a run's start, it is data if it is ever given any.
class Taint {
public:
    explicit Taint(const Function& function)
        : code_(function.code),
          startsRun_(code_.size()),
          assignments_(function.rowCount),
          isEverData_(function.rowCount),
          isSteered_(code_.size()) {
        for (std::size_t pc = 0; pc < code_.size(); ++pc) {
            for (const Edge& target : code_[pc].targets) {
                startsRun_[target.pc] = true;
            }
            for (unsigned i = 0; i < code_[pc].outputCount; ++i) {
                ++assignments_[code_[pc].outputs[i]];
            }
        }
        while (spread()) {
        }
    }

    // Whether its guard or its first input, a store's address or a jump's index, is data.
    [[nodiscard]] bool isSteered(std::size_t pc) const { return isSteered_[pc]; }
    [[nodiscard]] bool hasJumpOnData() const { return hasJumpOnData_; }

private:
    // Once any jump is on data, it may choose between a variable's several assignments.
    [[nodiscard]] bool isData(RowIndex row) const {
        const auto latest = inRun_.find(row);
        return latest != inRun_.end()
                   ? latest->second
                   : isEverData_[row] || (hasJumpOnData_ && assignments_[row] > 1);
    }

    [[nodiscard]] bool usesData(const Instruction& instruction, unsigned inputs) const {
        return (instruction.guard != kNoRow && isData(instruction.guard)) ||
               std::any_of(instruction.inputs.begin(), instruction.inputs.begin() + inputs,
                           [this](RowIndex row) { return isData(row); });
    }

    // One pass over the code. Returns whether it found more data.
    bool spread() {
        bool grows = false;
        for (std::size_t pc = 0; pc < code_.size(); ++pc) {
            const Instruction& instruction = code_[pc];
            if (pc == 0 || startsRun_[pc]) {
                inRun_.clear();
            }
            isSteered_[pc] = usesData(instruction, instruction.inputCount > 0 ? 1 : 0);
            if (!hasJumpOnData_ && isJump(instruction) && isSteered_[pc]) {
                hasJumpOnData_ = grows = true;
            }
            const bool givesData = instruction.role == Role::kLoad ||
                                   instruction.role == Role::kAtomic ||
                                   usesData(instruction, instruction.inputCount);
            for (unsigned i = 0; i < instruction.outputCount; ++i) {
                const RowIndex row = instruction.outputs[i];
                const bool keepsData = instruction.guard != kNoRow && isData(row);
                inRun_[row] = givesData || keepsData;
                if (givesData && !isEverData_[row]) {
                    isEverData_[row] = grows = true;
                }
            }
            if (instruction.tile) {
                for (const RowIndex row : instruction.tile->output.rows) {
                    grows = grows || !isEverData_[row];
                    isEverData_[row] = inRun_[row] = true;
                }
            }
        }
        return grows;
    }

    const Code& code_;
    std::vector<bool> startsRun_;
    std::vector<unsigned> assignments_;
    std::vector<bool> isEverData_;
    std::vector<bool> isSteered_;
    std::map<RowIndex, bool> inRun_;
    bool hasJumpOnData_ = false;
};

// Marks every instruction from which a marked one can be reached without passing `avoided`.
void markPredecessors(const Code& code, std::vector<bool>& isMarked, const Instruction* avoided) {
    for (bool grows = true; grows;) {
        grows = false;
        for (std::size_t pc = code.size(); pc-- > 0;) {
            const Instruction& instruction = code[pc];
            if (isMarked[pc] || &instruction == avoided) {
                continue;
            }
            const bool goesOn = !isJump(instruction) || instruction.guard != kNoRow;
            if ((goesOn && pc + 1 < code.size() && isMarked[pc + 1]) ||
                std::any_of(instruction.targets.begin(), instruction.targets.end(),
                            [&isMarked](const Edge& edge) { return isMarked[edge.pc]; })) {
                isMarked[pc] = grows = true;
            }
        }
    }
}

bool isDecidedByData(const Code& code, const Taint& taint, std::size_t at) {
    if (taint.isSteered(at) || !taint.hasJumpOnData()) {
        return taint.isSteered(at);
    }
    std::vector<bool> reachesIt(code.size());
    std::vector<bool> canSkipIt(code.size());
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        reachesIt[pc] = pc == at;
        canSkipIt[pc] = code[pc].role == Role::kReturn;
    }
    markPredecessors(code, reachesIt, nullptr);
    markPredecessors(code, canSkipIt, &code[at]);
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        if (isJump(code[pc]) && reachesIt[pc] && canSkipIt[pc] && taint.isSteered(pc)) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::function<bool(const Instruction&)> dataDependenceIn(const Program& program) {
    return [&code = program.kernel().code,
            taint = Taint(program.kernel())](const Instruction& instruction) {
        const auto found = std::find_if(code.begin(), code.end(), [&](const Instruction& each) {
            return &each == &instruction;
        });
        return found == code.end() || isDecidedByData(code, taint, found - code.begin());
    };
}

bool dependsOnData(const Program& program, const Instruction& store) {
    return store.role != Role::kStore || dataDependenceIn(program)(store);
}

}  // namespace sim
