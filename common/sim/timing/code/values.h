// What a compiler knows of a function's registers, without running it. PTX gives nearly every value
// a name of its own, so one fact a name is enough.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "sim/exec/program.h"
#include "sim/ptx/module.h"

namespace sim::timing {

// "add" of "add.rn.f32".
std::string_view verbOf(const Instruction& instruction);
// `modifier` has no dot.
bool hasModifier(const Instruction& instruction, std::string_view modifier);
// An operand without a name, if there are not so many.
const ptx::Operand& operandOf(const Instruction& instruction, std::size_t index);
// The first of the form [name + offset].
const ptx::Operand& addressOf(const Instruction& instruction);

struct Value {
    std::uint32_t definitions = 0;
    std::uint32_t definedAt = 0;  // the last of those
    std::uint32_t uses = 0;
    std::uint32_t usesAsAddress = 0;
    bool isUniform = true;   // all the lanes of a warp hold the same
    unsigned lowZeros = 64;  // so many of its lowest bits are always 0
};

class Values {
public:
    Values(const Program& program, const Function& function);

    [[nodiscard]] Value of(const ptx::Operand& operand) const;
    // Null unless exactly one instruction writes it.
    [[nodiscard]] const Instruction* producerOf(const ptx::Operand& operand) const;

private:
    void count(const ptx::Operand& operand, bool isOutput, std::uint32_t pc);
    bool propagate(const Instruction& instruction);
    [[nodiscard]] unsigned lowZerosOfResult(const Instruction& instruction) const;

    const Program& program_;
    const Function& function_;
    std::unordered_map<std::string, Value> values_;
};

}  // namespace sim::timing
