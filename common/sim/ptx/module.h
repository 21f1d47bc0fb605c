// One PTX file as it was written. The parser knows the grammar and no instruction by name.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "sim/ptx/type.h"

namespace sim::ptx {

struct Operand {
    enum Kind : std::uint8_t {
        kName,     // a register, variable, function or label, plus `value`
        kInteger,  // `value`
        kFloat32,  // `value` holds the bits
        kFloat64,
        kAddress,  // [name + value], or [name, {items}] with coordinates; the name may be empty
        kGroup,    // {a, b}, (a, b) or a|b
    };

    Kind kind = kName;
    bool isNegated = false;  // !p
    std::string name;
    std::uint64_t value = 0;
    std::vector<Operand> items;
};

struct Statement {
    std::string opcode;  // with its modifiers: "ld.global.f32"
    std::optional<Operand> guard;
    std::vector<Operand> operands;
    bool isUnderstood = true;  // false when the operands have a form that the parser lacks
    // It is part of a prologue, or code that the compiler gave to no one line.
    bool isGlue = false;
    bool startsRolledLoop = false;  // it follows .pragma "nounroll"
    int scope = 0;
    int location = -1;  // into Module::locations
};

// A place in an initialiser that holds the address of a variable or function.
struct Relocation {
    std::uint64_t offset = 0;
    std::string symbol;
    std::uint64_t addend = 0;
    int firstByte = 0;  // packed structs spell a pointer out a byte at a time
    int byteCount = 8;
};

struct Variable {
    std::string name;
    Space space = Space::kGlobal;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    bool isExtern = false;
    bool isManaged = false;
    std::vector<std::uint8_t> initialBytes;  // may be shorter than `size`; the rest is zero
    std::vector<Relocation> relocations;
};

struct Registers {
    std::uint64_t count = 0;  // %r<5> declares %r0 to %r4; a single register has 0
    bool arePredicates = false;
};

// What one pair of braces declares. Inline assembly reuses the names of the code around it.
struct Scope {
    int parent = -1;
    std::map<std::string, Registers> registers;
    std::map<std::string, Variable> variables;
    std::map<std::string, std::uint32_t> labels;                    // to statement indices
    std::map<std::string, std::vector<std::string>> branchTargets;  // tables for brx.idx
};

struct Function {
    std::string name;
    bool isKernel = false;
    bool hasBody = false;
    std::vector<Variable> results;
    std::vector<Variable> parameters;
    std::uint64_t maxThreads = 0;              // from __launch_bounds__; 0 when there is none
    std::vector<std::uint64_t> requiredBlock;  // x, y and z, from .reqntid; or empty
    std::vector<Scope> scopes;
    std::vector<Statement> statements;
};

struct Location {
    int file = 0;
    int line = 0;
    int inlinedAt = -1;         // an earlier location
    std::string inlinedName{};  // then the label, in .debug_str, of the inlined function's name
};

// Who sees a function or variable when files are linked.
enum class Linkage : std::uint8_t { kPrivate, kWeak, kVisible };

struct Module {
    std::map<std::string, Function> functions;
    std::map<std::string, Variable> variables;
    std::map<int, std::string> files;
    std::vector<Location> locations;
    std::map<std::string, std::string> sections;  // such as .debug_info, as text for the debugger
    bool isDebug = false;                         // built with nvcc -G
    std::map<std::string, Linkage> definitions;   // the names that this file itself defines
};

struct ParseError : std::runtime_error {
    using runtime_error::runtime_error;
};

// Throws ParseError, whatever the text holds.
Module parse(std::string_view text);

}  // namespace sim::ptx
