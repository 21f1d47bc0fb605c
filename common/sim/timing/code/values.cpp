// Every register starts as uniform and perfectly aligned, and loses those properties as the
// instructions that write it are gone over, until nothing changes.
#include "sim/timing/code/values.h"

#include <algorithm>

namespace sim::timing {
namespace {

constexpr unsigned kSharedAlignmentBits = 4;

unsigned trailingZeros(std::uint64_t value) {
    return value == 0 ? 64 : static_cast<unsigned>(__builtin_ctzll(value));
}

bool writesFirstOperand(const Instruction& instruction) {
    return instruction.outputCount > 0 && operandOf(instruction, 0).kind != ptx::Operand::kAddress;
}

}  // namespace

std::string_view verbOf(const Instruction& instruction) {
    const std::string_view opcode = instruction.statement->opcode;
    return opcode.substr(0, opcode.find('.'));
}

bool hasModifier(const Instruction& instruction, std::string_view modifier) {
    std::string_view rest = instruction.statement->opcode;
    for (std::size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
        rest.remove_prefix(dot + 1);
        if (rest.substr(0, rest.find('.')) == modifier) {
            return true;
        }
    }
    return false;
}

const ptx::Operand& operandOf(const Instruction& instruction, std::size_t index) {
    static const ptx::Operand kNone;
    const std::vector<ptx::Operand>& operands = instruction.statement->operands;
    return index < operands.size() ? operands[index] : kNone;
}

const ptx::Operand& addressOf(const Instruction& instruction) {
    return operandOf(instruction, operandOf(instruction, 0).kind == ptx::Operand::kAddress ? 0 : 1);
}

Values::Values(const Program& program, const Function& function)
    : program_(program), function_(function) {
    for (std::uint32_t pc = 0; pc < function.code.size(); ++pc) {
        const Instruction& instruction = function.code[pc];
        const ptx::Statement& statement = *instruction.statement;
        for (std::size_t i = 0; i < statement.operands.size(); ++i) {
            count(statement.operands[i], i == 0 && writesFirstOperand(instruction), pc);
        }
        if (statement.guard) {
            count(*statement.guard, false, pc);
        }
    }
    for (bool hasChanged = true; hasChanged;) {
        hasChanged = false;
        for (const Instruction& instruction : function.code) {
            hasChanged = propagate(instruction) || hasChanged;
        }
    }
}

void Values::count(const ptx::Operand& operand, bool isOutput, std::uint32_t pc) {
    for (const ptx::Operand& item : operand.items) {
        count(item, isOutput, pc);
    }
    if (operand.name.empty()) {
        return;
    }
    Value& value = values_[operand.name];
    if (isOutput) {
        ++value.definitions;
        value.definedAt = pc;
    } else {
        ++value.uses;
        value.usesAsAddress += operand.kind == ptx::Operand::kAddress ? 1 : 0;
    }
}

Value Values::of(const ptx::Operand& operand) const {
    Value value;
    if (operand.name.empty()) {
        value.lowZeros = operand.kind == ptx::Operand::kInteger ? trailingZeros(operand.value) : 0;
        value.isUniform = std::all_of(operand.items.begin(), operand.items.end(),
                                      [this](const auto& item) { return of(item).isUniform; });
        return value;
    }
    value = values_.at(operand.name);
    if (value.definitions > 0) {
        return value;
    }
    // It is a special register, a parameter or a variable.
    value.isUniform = operand.name.rfind("%tid", 0) != 0 && operand.name.rfind("%lane", 0) != 0;
    value.lowZeros = operand.name[0] == '%' ? 0 : kSharedAlignmentBits;
    for (const Placement& array : program_.sharedArrays) {
        if (array.symbol == operand.name) {
            value.lowZeros = std::min(value.lowZeros, trailingZeros(array.offset));
        }
    }
    return value;
}

const Instruction* Values::producerOf(const ptx::Operand& operand) const {
    const Value value = of(operand);
    return value.definitions == 1 ? &function_.code[value.definedAt] : nullptr;
}

unsigned Values::lowZerosOfResult(const Instruction& instruction) const {
    const std::string_view verb = verbOf(instruction);
    const auto zeros = [&](std::size_t i) { return of(operandOf(instruction, i)).lowZeros; };
    if (verb == "mov" || verb == "cvt" || verb == "cvta" || verb == "neg") {
        return zeros(1);
    }
    if (verb == "add" || verb == "sub" || verb == "or" || verb == "xor" || verb == "selp") {
        return std::min(zeros(1), zeros(2));
    }
    if (verb == "and") {
        return std::max(zeros(1), zeros(2));
    }
    if (verb == "shl") {
        const ptx::Operand& shift = operandOf(instruction, 2);
        return zeros(1) + (shift.name.empty() ? static_cast<unsigned>(shift.value % 64) : 0);
    }
    if ((verb == "mul" || verb == "mad") && !hasModifier(instruction, "hi")) {
        return std::min(zeros(1) + zeros(2), verb == "mad" ? zeros(3) : 64);
    }
    return 0;
}

bool Values::propagate(const Instruction& instruction) {
    if (!writesFirstOperand(instruction)) {
        return false;
    }
    const std::vector<ptx::Operand>& operands = instruction.statement->operands;
    const bool isUniform =
        instruction.role <= Role::kLoad && instruction.space != Space::kLocal &&
        std::all_of(operands.begin() + 1, operands.end(),
                    [this](const ptx::Operand& input) { return of(input).isUniform; });
    const unsigned lowZeros = operands[0].items.empty() ? lowZerosOfResult(instruction) : 0;
    bool hasChanged = false;
    const auto weaken = [&](const ptx::Operand& output) {
        if (output.name.empty()) {
            return;
        }
        Value& value = values_[output.name];
        hasChanged = hasChanged || (value.isUniform && !isUniform) || lowZeros < value.lowZeros;
        value.isUniform = value.isUniform && isUniform;
        value.lowZeros = std::min(value.lowZeros, lowZeros);
    };
    weaken(operands[0]);
    std::for_each(operands[0].items.begin(), operands[0].items.end(), weaken);
    return hasChanged;
}

}  // namespace sim::timing
