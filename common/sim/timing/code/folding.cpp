// Instructions that ptxas merges with a neighbour. The one that disappears keeps its place in the
// chain of dependences, at no cost.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "sim/timing/code/passes.h"

namespace sim::timing {
namespace {

bool isLogic(std::string_view verb) {
    return verb == "and" || verb == "or" || verb == "xor" || verb == "not";
}

bool isSum(std::string_view verb) {
    return verb == "add" || verb == "sub";
}

// FFMA, IADD3, LEA, IMAD and LOP3 each do the work of two, and a comparison takes in a predicate.
bool merges(const Instruction& producer, const Instruction& consumer) {
    const std::string_view first = verbOf(producer);
    const std::string_view second = verbOf(consumer);
    const Type type = consumer.modifiers.type;
    if (type.isReal()) {
        return first == "mul" && isSum(second) && !hasModifier(producer, "rn") &&
               !hasModifier(consumer, "rn");
    }
    if (isSum(second)) {
        const bool shiftsByConstant =
            (first == "shl" || first == "shr") && operandOf(producer, 2).name.empty();
        return (isSum(first) && type.bits <= 32) || shiftsByConstant;
    }
    return isLogic(second) && isLogic(first);
}

class Folder {
public:
    explicit Folder(Lowering& lowering) : lowering_(lowering), values_(lowering.values) {}

    void fold(std::uint32_t pc) {
        const Instruction& instruction = lowering_.function.code[pc];
        const std::string_view verb = verbOf(instruction);
        const Type type = instruction.modifiers.type;
        if (verb == "add" && type.isInteger() && (foldIntoAddresses(pc) || foldWideProduct(pc))) {
            return;
        }
        if ((verb == "div" || verb == "rem") && type.isInteger() && type.bits <= 32) {
            shareReciprocal(pc);
            return;
        }
        for (const std::size_t input : {1, 2}) {
            const ptx::Operand& operand = operandOf(instruction, input);
            const Instruction* producer = values_.producerOf(operand);
            if (producer == nullptr || values_.of(operand).uses != 1) {
                continue;
            }
            const std::uint32_t from = values_.of(operand).definedAt;
            if (lowering_.stretches[from] != lowering_.stretches[pc] || merged_.count(from) != 0) {
                continue;
            }
            if (isLogic(verb) && verbOf(*producer) == "setp") {
                lowering_.ops[pc].cost = {};
                merged_.insert(from);
                return;
            }
            if (merges(*producer, instruction)) {
                lowering_.ops[from].cost = {};
                merged_.insert(pc);
                return;
            }
        }
    }

private:
    // A constant that is added only to make addresses becomes their offset.
    bool foldIntoAddresses(std::uint32_t pc) {
        const Instruction& add = lowering_.function.code[pc];
        const Value sum = values_.of(operandOf(add, 0));
        if (!operandOf(add, 2).name.empty() || sum.definitions != 1 ||
            sum.uses != sum.usesAsAddress) {
            return false;
        }
        lowering_.ops[pc].cost = {};
        return true;
    }

    // base + index * size is one IMAD.WIDE, even where several bases share the product.
    bool foldWideProduct(std::uint32_t pc) {
        for (const std::size_t input : {1, 2}) {
            const ptx::Operand& operand = operandOf(lowering_.function.code[pc], input);
            const Instruction* producer = values_.producerOf(operand);
            if (producer != nullptr && hasModifier(*producer, "wide") &&
                verbOf(*producer) == "mul") {
                Mix mix;
                mix.wide = 1;
                lowering_.ops[values_.of(operand).definedAt].cost = {};
                lowering_.ops[pc].cost = costOf(mix, lowering_.gpu);
                return true;
            }
        }
        return false;
    }

    // Most of a division is the divisor's reciprocal, which is worked out once for a divisor that
    // has been used before, or that stays the same in a loop.
    void shareReciprocal(std::uint32_t pc) {
        const Instruction& division = lowering_.function.code[pc];
        const ptx::Operand& divisor = operandOf(division, 2);
        const Instruction* producer = values_.producerOf(divisor);
        if (producer == nullptr) {
            return;
        }
        const bool isRepeated = !divisors_.insert(divisor.name).second;
        if (isRepeated || (division.loopRank != 0 && producer->loopRank != division.loopRank)) {
            const float sign = division.modifiers.type.isSigned() ? 1 : 0;
            lowering_.ops[pc].cost =
                costOf({0, 3 + 3 * sign, 3 + sign, 1, 0, 0, 0, 0, 1}, lowering_.gpu);
        }
    }

    Lowering& lowering_;
    const Values& values_;
    std::set<std::uint32_t> merged_;  // Each takes part in one merger at most.
    std::set<std::string> divisors_;
};

// Accesses by the register that they share, and then by their offset from it.
using Neighbours = std::map<std::string, std::map<std::int64_t, std::uint32_t>>;

void mergeNeighbours(Lowering& lowering, Neighbours& all) {
    for (auto& [base, accesses] : std::exchange(all, {})) {
        const Instruction& any = lowering.function.code[accesses.begin()->second];
        const unsigned lowZeros = lowering.values.of(addressOf(any)).lowZeros;
        for (const unsigned bits : {4U, 3U}) {
            std::map<std::int64_t, std::vector<std::int64_t>> vectors;
            for (const auto& [offset, pc] : accesses) {
                vectors[offset >> bits].push_back(offset);
            }
            const std::size_t elements = (1U << bits) / any.modifiers.type.bytes();
            // A load may fetch an element that nothing uses.
            const std::size_t enough = any.role == Role::kLoad ? elements - elements / 4 : elements;
            for (const auto& [number, offsets] : vectors) {
                if (lowZeros < bits || offsets.size() < std::max<std::size_t>(enough, 2)) {
                    continue;
                }
                std::set<std::uint32_t> pcs;
                for (const std::int64_t offset : offsets) {
                    pcs.insert(accesses.extract(offset).mapped());
                }
                lowering.ops[pcs.extract(pcs.begin()).value()].mergedBytes = 1U << bits;
                for (const std::uint32_t pc : pcs) {
                    lowering.ops[pc].kind = Op::kArithmetic;
                    lowering.ops[pc].cost = {0, static_cast<float>(lowering.gpu.sharedLatency)};
                }
            }
        }
    }
}

}  // namespace

void foldInstructions(Lowering& lowering) {
    Folder folder(lowering);
    for (std::uint32_t pc = 0; pc < lowering.ops.size(); ++pc) {
        if (lowering.function.code[pc].role < Role::kLoad) {
            folder.fold(pc);
        }
    }
}

// ptxas places shared arrays itself, so unlike the compiler before it, it knows their alignment.
void vectoriseSharedAccesses(Lowering& lowering) {
    Neighbours neighbours;
    Role direction = Role::kLoad;
    for (std::uint32_t pc = 0; pc < lowering.ops.size(); ++pc) {
        const Instruction& instruction = lowering.function.code[pc];
        const Op& op = lowering.ops[pc];
        const bool isShared = instruction.space == Space::kShared && op.mayReachMemory();
        if ((pc > 0 && lowering.stretches[pc] != lowering.stretches[pc - 1]) ||
            op.kind >= Op::kBarrier || op.isOrdered ||
            (isShared && std::exchange(direction, instruction.role) != instruction.role)) {
            mergeNeighbours(lowering, neighbours);
        }
        const bool isScalar = instruction.outputCount + instruction.inputCount == 2;
        if (isShared && isScalar && instruction.role <= Role::kStore && !op.isOrdered &&
            instruction.guard == kNoRow && instruction.modifiers.type.bits >= 32) {
            const ptx::Operand& address = addressOf(instruction);
            neighbours[address.name].emplace(static_cast<std::int64_t>(address.value), pc);
        }
    }
    mergeNeighbours(lowering, neighbours);
}

}  // namespace sim::timing
