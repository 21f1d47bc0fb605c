// The special registers whose value does not change while a thread runs: %tid.x and its kin.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/exec/instruction.h"

namespace sim {

std::optional<std::uint64_t> specialNamed(std::string_view name);

// Takes what specialNamed returned.
void fillSpecial(std::uint64_t special, const Warp& warp, Row& row);

}  // namespace sim
