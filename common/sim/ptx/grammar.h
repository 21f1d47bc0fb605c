// The parts of PTX's grammar that need nothing but the tokens.
#pragma once

#include <vector>

#include "sim/ptx/lexer.h"
#include "sim/ptx/module.h"

namespace sim::ptx {

// From the state space to the end of the initialiser: `.shared .align 4 .b8 tile[1024]`.
Variable parseVariable(Lexer& lexer);

// From the first operand to just before the semicolon.
std::vector<Operand> parseOperands(Lexer& lexer);

}  // namespace sim::ptx
