// A kernel and all that it can call, decoded and ready to run.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sim/exec/instruction.h"
#include "sim/report/source.h"

namespace sim {

// A row whose value is known when its function starts.
struct Preset {
    enum Kind : std::uint8_t {
        kConstant,
        kSpecial,        // `value` indexes the special registers
        kSharedAddress,  // `value` indexes Program::sharedArrays
        kLocalAddress,   // `value` is an offset into the frame's local variables
        kSlotAddress,    // or into its call slots
        kArgument,       // `value` indexes the caller's Instruction::callSlots
    };

    RowIndex row = 0;
    Kind kind = kConstant;
    std::uint64_t value = 0;
    // For the address of an extern __shared__ array, an index into Program::dynamicNames.
    std::size_t dynamicName = SIZE_MAX;
};

struct Function {
    std::string name;
    std::vector<Instruction> code;
    RowIndex rowCount = 0;
    std::vector<Preset> presets;      // they have the lowest rows
    std::vector<RowIndex> variables;  // the rows that a lane might read before it writes them
    std::uint32_t localBytes = 0;
    std::uint32_t slotBytes = 0;  // for the arguments and results of the calls that it makes
    std::size_t slotCount = 0;    // its own results and parameters
};

// A shared array or a kernel parameter.
struct Placement {
    std::string name;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    bool isReserved = false;
    std::vector<std::uint32_t> shape{};  // see Region::shape
    std::string symbol{};                // of a static shared array, as in the PTX
};

// How a kernel's blocks can hear from one another while they run.
enum class Communication : std::uint8_t {
    kNone,
    kObserves,  // they use what an atomic or a volatile load finds in global memory
    kWaits,     // and they loop until that is what they want, or pass it on by ticket
};

struct Program {
    std::deque<Function> functions;                       // the kernel comes first
    std::map<std::uint64_t, const Function*> functionAt;  // by address, for calls through pointers
    // A site is an index into these: a source line, as a small number. The first is the kernel's
    // own.
    std::vector<SourceLine> sites;
    std::vector<bool> isUsersSite;

    std::vector<Placement> parameters;
    std::vector<std::string> parameterNames;  // as in the source; empty when that does not say
    std::uint32_t parameterBytes = 0;
    std::vector<Placement> sharedArrays;    // the first is dynamic shared memory, and lies last
    std::vector<std::string> dynamicNames;  // of the extern __shared__ arrays, which all name it
    std::uint32_t staticSharedBytes = 0;
    std::uint64_t maxThreads = 0;              // from __launch_bounds__; 0 when there is none
    std::vector<std::uint64_t> requiredBlock;  // x, y and z, from .reqntid; or empty
    bool usesHeap = false;                     // it calls malloc or free

    Communication communication = Communication::kNone;
    bool drawsTickets = false;          // it uses the result of a global atomic, other than to wait
    std::set<std::uint32_t> waitSites;  // the lines that poll global memory

    // Whether the kernel is declared in a library, such as Thrust.
    [[nodiscard]] bool isLibrarys() const { return !isUsersSite[0] && sites[0].line > 0; }
    [[nodiscard]] const Function& kernel() const { return functions.front(); }
};

}  // namespace sim
