// Whether a kernel's blocks can hear from one another. Only a strong read of global memory can tell
// one block what another has done, since any other read of that is a race.
#include "sim/exec/link/passes.h"

namespace sim {
namespace {

bool mayMeetOtherBlocks(const Instruction& instruction) {
    return instruction.role >= Role::kLoad && instruction.role <= Role::kAtomic &&
           instruction.strength != Strength::kPlain && !instruction.isBlockScoped &&
           (instruction.space == Space::kGlobal || instruction.space == Space::kGeneric);
}

bool isSignal(const Instruction& instruction) {
    return mayMeetOtherBlocks(instruction) && instruction.role != Role::kLoad &&
           !instruction.isResultUsed;
}

// A block can pause only between two runs of instructions, so each signal starts a run.
void markSignals(Function& function) {
    for (std::size_t pc = 0; pc < function.code.size(); ++pc) {
        Instruction& instruction = function.code[pc];
        instruction.isSignal = isSignal(instruction);
        if (instruction.isSignal && pc > 0) {
            function.code[pc - 1].endsRun = true;
        }
    }
}

// Whether a block draws a ticket, and then both signals and reads another block's signal. Such
// blocks would run in the order of their tickets, so none would ever find a flag unset. That must
// not happen even if no loop is seen to wait: the loop may be in another function, or be missing.
bool passesOnByTicket(const Program& program) {
    bool hasTicket = false;
    bool signals = false;
    bool listens = false;
    for (const Function& function : program.functions) {
        // Another function may be called at any point of the kernel.
        hasTicket = hasTicket || (&function != &program.kernel() && program.drawsTickets);
        for (const Instruction& instruction : function.code) {
            if (!mayMeetOtherBlocks(instruction)) {
                continue;
            }
            listens = listens || (hasTicket && instruction.isResultUsed);
            signals = signals || (hasTicket && isSignal(instruction));
            hasTicket =
                hasTicket || (instruction.role == Role::kAtomic && instruction.isResultUsed);
        }
    }
    return signals && listens;
}

}  // namespace

void findCommunication(Program& program) {
    // Races in a library's own kernels are not reported, so another order would only cost time.
    if (program.isLibrarys()) {
        return;
    }
    for (const Function& function : program.functions) {
        for (const Instruction& instruction : function.code) {
            if (!mayMeetOtherBlocks(instruction) || !instruction.isResultUsed) {
                continue;
            }
            program.communication = Communication::kObserves;
            if (instruction.isWait) {
                program.waitSites.insert(instruction.site);
            } else if (instruction.role == Role::kAtomic) {
                program.drawsTickets = true;
            }
        }
    }
    if (program.waitSites.empty() && !passesOnByTicket(program)) {
        return;
    }
    program.communication = Communication::kWaits;
    for (Function& function : program.functions) {
        markSignals(function);
    }
}

}  // namespace sim
