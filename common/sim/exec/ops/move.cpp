// Copies between registers, and conversions between address spaces.
#include "sim/exec/block.h"
#include "sim/exec/device.h"
#include "sim/exec/link/symbols.h"
#include "sim/exec/ops/families.h"
#include "sim/exec/ops/lanewise.h"

namespace sim {
namespace {

Unsigned copy(Raw a) {
    return a;
}
Unsigned displace(Raw address, Raw distance) {
    return address + distance;
}
Unsigned intoWindow(std::uint32_t address, Raw window) {
    return window + address;
}

bool isInSpace(Raw address, Raw begin, Raw size) {
    return address - begin < size;
}

// mov.b64 d, {low, high}
void pack(const Step& step) {
    const unsigned parts = step.instruction.inputCount;
    const unsigned width = step.instruction.modifiers.type.bits / parts;
    for (const unsigned lane : EachLane(step.lanes)) {
        std::uint64_t whole = 0;
        for (unsigned i = 0; i < parts; ++i) {
            whole |= zeroExtend(step.input(i)[lane], width) << (i * width);
        }
        step.output(0)[lane] = whole;
    }
}

// mov.b64 {low, high}, a
void unpack(const Step& step) {
    const unsigned parts = step.instruction.outputCount;
    const unsigned width = step.instruction.modifiers.type.bits / parts;
    for (const unsigned lane : EachLane(step.lanes)) {
        const std::uint64_t whole = step.input(0)[lane];
        for (unsigned i = 0; i < parts; ++i) {
            step.output(i)[lane] = whole >> (i * width);
        }
    }
}

// Time is the block's own count of instructions, so it is the same on every run. It runs fast, so
// that a loop which waits for the clock ends soon.
void readClock(const Step& step) {
    constexpr std::uint64_t kTicksAnInstruction = 1000;
    const std::uint64_t done = step.warp.block().executed() + step.instruction.next.pc;
    for (const unsigned lane : EachLane(step.lanes)) {
        step.output(0)[lane] = done * kTicksAnInstruction;
    }
}

// A variable's address may be written name+8.
void takeAddress(Decoding& d, std::uint64_t distance) {
    const ptx::Operand& source = d.takeOperand();
    Decoding::require(source.kind == ptx::Operand::kName);
    d.addInput(d.symbols().readable(d.scope(), source.name));
    d.addInput(d.symbols().constant(source.value + distance));
    d.instruction.execute = lanewise<displace>;
}

void decodeMove(Decoding& d) {
    Instruction& instruction = d.instruction;
    const Type type = d.modifiers.type = d.takeType();
    d.output();
    const ptx::Operand& source = d.peekOperand();
    if (source.name == "%clock" || source.name == "%clock64" || source.name == "%globaltimer") {
        d.takeOperand();
        instruction.execute = readClock;
        return;
    }
    if (source.kind == ptx::Operand::kName && source.value != 0) {
        takeAddress(d, 0);
        return;
    }
    const std::size_t parts = source.kind == ptx::Operand::kGroup ? source.items.size() : 1;
    Decoding::require(parts > 0 && parts <= type.bits && instruction.outputCount <= type.bits &&
                      (parts == 1 || instruction.outputCount == 1));
    d.input({type.kind, static_cast<std::uint8_t>(type.bits / parts)});
    instruction.role = parts > 1 ? Role::kAssemble : Role::kMove;
    instruction.execute = parts > 1 ? pack : instruction.outputCount > 1 ? unpack : lanewise<copy>;
}

// Global and constant addresses, and those of a kernel's parameters, are generic as they are.
std::uint64_t windowOf(const Decoding& d, Space space) {
    if (space == Space::kShared) {
        return device::kSharedWindow;
    }
    const bool isLocal =
        space == Space::kLocal || (space == Space::kParam && !d.symbols().isKernel());
    return isLocal ? device::kLocalWindow : 0;
}

void decodeConvertAddress(Decoding& d) {
    const bool isFromGeneric = d.take("to");
    const std::uint64_t window = windowOf(d, d.takeSpace());
    Decoding::require(d.take("u64"));
    d.output();
    const bool isRegister = d.peekOperand().value == 0;
    takeAddress(d, isFromGeneric ? 0 - window : window);
    if (window != 0 && !isFromGeneric && isRegister) {
        d.instruction.execute = lanewise<intoWindow>;
    }
}

void decodeIsSpace(Decoding& d) {
    const Space space = d.takeSpace();
    Decoding::require(space == Space::kGlobal || space == Space::kShared || space == Space::kLocal);
    d.operands(1, kU64);
    const bool isGlobal = space == Space::kGlobal;
    d.addInput(d.symbols().constant(isGlobal ? device::kGlobalBegin : windowOf(d, space)));
    d.addInput(d.symbols().constant(isGlobal ? 0 - device::kGlobalBegin : device::kWindowBytes));
    d.instruction.execute = lanewise<isInSpace>;
}

}  // namespace

Family moveFamily() {
    return {{"mov", decodeMove}, {"cvta", decodeConvertAddress}, {"isspacep", decodeIsSpace}};
}

}  // namespace sim
