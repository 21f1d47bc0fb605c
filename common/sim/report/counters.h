// What a profiler would count, for one source line or one launch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace sim {

inline constexpr std::uint64_t kSectorBytes = 32;

// How the lanes of a line's wasteful requests choose their addresses.
struct Pattern {
    std::uint64_t strided = 0;    // requests whose addresses lie at regular steps
    std::uint64_t scattered = 0;  // and the others, as in a gather
    std::int64_t stride = 0;      // between neighbouring lanes, in the first strided one
};

// Global loads, or global stores. A request is one instruction of one warp.
struct GlobalTraffic {
    std::uint64_t requests = 0;
    std::uint64_t sectors = 0;
    std::uint64_t bytes = 0;  // that the lanes asked for, each counted once a request
    Pattern pattern{};        // of the requests that use at most half of their sectors' bytes
    bool isOfTiles = false;   // of a tensor instruction, whose lanes do not choose their addresses
};

// Shared loads, or shared stores.
struct SharedTraffic {
    std::uint64_t requests = 0;
    std::uint64_t conflicts = 0;  // An n-way bank conflict counts n - 1.
    Pattern pattern{};            // of the requests that have a conflict
    unsigned worstWays = 1;       // the largest n of any n-way conflict
    bool isOfTiles = false;
};

// In bytes that threads load and store. checks/critical_path.h explains them.
struct Effort {
    std::uint64_t work = 0;
    std::uint64_t span = 0;
    std::uint64_t blockWork = 0;  // of the busiest block

    // Adds work that runs at the same time as this, as the blocks of one launch do.
    void addSideBySide(const Effort& other) {
        *this = {work + other.work, std::max(span, other.span),
                 std::max(blockWork, other.blockWork)};
    }
    // Adds work that starts when this has ended, as the next launch does.
    void addAfter(const Effort& later) {
        *this = {work + later.work, span + later.span, blockWork + later.blockWork};
    }
};

struct Counters {
    GlobalTraffic globalLoads;
    GlobalTraffic globalStores;
    SharedTraffic sharedLoads;
    SharedTraffic sharedStores;
    std::uint64_t instructions = 0;       // a warp
    std::uint64_t branches = 0;           // a warp, conditional ones
    std::uint64_t divergentBranches = 0;  // those on which its lanes disagree
    std::uint64_t barriers = 0;           // a block
    std::uint64_t globalAtomics = 0;      // a thread
    std::uint64_t sharedAtomics = 0;      // a thread
    // The lanes of a request that must wait for another lane's atomic on the same address.
    std::uint64_t globalAtomicReplays = 0;
    std::uint64_t sharedAtomicReplays = 0;
    std::uint64_t flops = 0;  // a thread; a fused multiply-add is two
    // These are for the advice alone.
    std::uint64_t doubleInstructions = 0;  // a warp: its arithmetic in double precision
    std::uint64_t idleLanes = 0;           // summed over the instructions
    std::uint64_t firstLaneBranches = 0;   // divergent ones that part lane 0 from all the others

    Counters& operator+=(const Counters& later);

    // Under their names in JSON.
    [[nodiscard]] std::array<std::pair<std::string_view, std::uint64_t>, 19> named() const;
};

}  // namespace sim
