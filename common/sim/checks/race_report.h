// The wording of a race.
#pragma once

#include <cstdint>

#include "sim/checks/timeline.h"
#include "sim/exec/observer.h"

namespace sim {

// One side of a race.
struct Racer {
    const Operation* operation = nullptr;  // null for the host's own code
    Access::Kind kind = Access::kRead;
    Stamp stamp{};  // unused for a copy or the host
    SourceLine hostLine{};

    [[nodiscard]] SourceLine line() const;
};

// How far apart the two sides are, from the furthest.
enum class Reach : std::uint8_t { kCopyUnderWay, kHost, kStreams, kBlocks, kWarps, kLanes };

Reach reachOf(const Racer& a, const Racer& b);

// The finding goes to the line of `blamed`.
void describeRace(const Racer& blamed, const Racer& other, const Region& region,
                  std::uint64_t offset, unsigned elementBytes, Finding& finding);

}  // namespace sim
