// Works out what one request, which is one load or store of a warp, costs the memory system.
//
// Global memory moves in aligned sectors of 32 bytes, so the cost is the number of different
// sectors that the lanes touch. Reading a[threadIdx.x] of floats is coalesced, and takes 4 sectors.
// Reading a[64 * threadIdx.x] takes 32.
//
// Shared memory has 32 banks, and word w lies in bank w % 32. A bank serves one word at a time, to
// any number of lanes. So n different words in one bank are an n-way bank conflict, which counts as
// n - 1 conflicts. Reading tile[threadIdx.x][0] of a float tile[32][32] is a 32-way conflict. With
// rows of 33 floats there is none.
#include "sim/checks/counting.h"

#include <algorithm>

#include "sim/exec/tile.h"

namespace sim {
namespace {

constexpr std::uint64_t kBanks = 32;
constexpr std::uint64_t kBankBytes = 4;

// Whether the gaps between neighbouring lanes are all the same, but for the jump from one row of
// a block to the next. Short rows make the gaps repeat, and long ones make few jumps.
bool isRegular(const std::int64_t* gaps, std::size_t count) {
    for (const std::size_t period : {1, 2, 3, 4, 5, 6, 7, 8}) {
        if (2 * period <= count + 1 && std::equal(gaps + period, gaps + count, gaps)) {
            return true;
        }
    }
    const auto alike =
        std::max(std::count(gaps, gaps + count, gaps[0]), std::count(gaps, gaps + count, gaps[1]));
    return 8 * (count - alike) <= count;
}

// The stride is the first gap that is wider than an element.
void notePattern(std::uint32_t size, LaneMask lanes, const Row& addresses, Pattern& pattern) {
    std::array<std::int64_t, kWarpSize> gaps{};
    std::size_t count = 0;
    std::uint64_t previous = addresses[firstLane(lanes)];
    for (const unsigned lane : EachLane(lanes & (lanes - 1))) {
        gaps[count++] = static_cast<std::int64_t>(addresses[lane] - previous);
        previous = addresses[lane];
    }
    if (!isRegular(gaps.data(), count)) {
        ++pattern.scattered;
        return;
    }
    ++pattern.strided;
    for (std::size_t i = 0; i < count && pattern.stride == 0; ++i) {
        pattern.stride = std::abs(gaps[i]) > size ? std::abs(gaps[i]) : 0;
    }
}

struct Spread {
    std::uint64_t sectors = 1;
    std::uint64_t elements = 1;
    bool isSorted = true;  // The other two are right only if it is.
};

SIM_WIDE_VECTORS Spread spreadOf(const Row& addresses, std::size_t count) {
    std::uint64_t sectors = 1;
    std::uint64_t elements = 1;
    std::uint64_t descents = 0;
    for (std::size_t i = 1; i < count; ++i) {
        const std::uint64_t differences = addresses[i] ^ addresses[i - 1];
        sectors += differences >= kSectorBytes ? 1 : 0;
        elements += differences != 0 ? 1 : 0;
        descents |= addresses[i] < addresses[i - 1] ? 1 : 0;
    }
    return {sectors, elements, descents == 0};
}

void countGlobal(std::uint32_t size, LaneMask lanes, const Row& addresses, GlobalTraffic& traffic) {
    Spread spread = lanes == kAllLanes ? spreadOf(addresses, kWarpSize) : Spread{0, 0, false};
    if (!spread.isSorted) {
        Row sorted;
        std::size_t count = 0;
        for (const unsigned lane : EachLane(lanes)) {
            sorted[count++] = addresses[lane];
        }
        if (!std::is_sorted(sorted.begin(), sorted.begin() + count)) {
            std::sort(sorted.begin(), sorted.begin() + count);
        }
        spread = spreadOf(sorted, count);
    }
    const std::uint64_t sectors = spread.sectors;
    const std::uint64_t elements = spread.elements;
    ++traffic.requests;
    traffic.sectors += sectors;
    traffic.bytes += elements * size;
    if (sectors > 2 && sectors * kSectorBytes >= 2 * elements * size) {
        notePattern(size, lanes, addresses, traffic.pattern);
    }
}

// The n of an n-way bank conflict: the most different words that these lanes want from one bank. A
// vectorised access is aligned, so it collides in all its banks or in none, and its first word can
// stand for it.
unsigned conflictWays(LaneMask lanes, const Row& addresses) {
    std::array<std::uint32_t, kBanks> wordIn;
    const auto wordOf = [&](std::size_t lane) {
        return static_cast<std::uint32_t>(addresses[lane]) / kBankBytes;
    };
    for (const unsigned lane : EachLane(lanes)) {
        wordIn[wordOf(lane) % kBanks] = wordOf(lane);
    }
    std::uint32_t differences = 0;
    for (const unsigned lane : EachLane(lanes)) {
        differences |= wordIn[wordOf(lane) % kBanks] ^ wordOf(lane);
    }
    if (differences == 0) {
        return 1;
    }

    std::array<std::uint32_t, kWarpSize> words;
    std::size_t count = 0;
    for (const unsigned lane : EachLane(lanes)) {
        words[count++] = wordOf(lane);
    }
    std::sort(words.begin(), words.begin() + count);
    std::array<unsigned, kBanks> visits{};
    for (std::size_t i = 0; i < count; ++i) {
        if (i == 0 || words[i] != words[i - 1]) {
            ++visits[words[i] % kBanks];
        }
    }
    return *std::max_element(visits.begin(), visits.end());
}

// Whether all the addresses lie in one aligned run of 128 bytes. That has one word in each bank, so
// there is no conflict. It is the usual case, and quick to see.
SIM_WIDE_VECTORS bool isInOneRow(const Row& addresses) {
    std::uint64_t differences = 0;
    for (const std::uint64_t address : addresses) {
        differences |= address ^ addresses[0];
    }
    return differences < kBanks * kBankBytes;
}

// Whether every lane has the address of its partner `distance` away, or an idle partner.
bool isInPairs(LaneMask lanes, const Row& addresses, unsigned distance) {
    for (const unsigned lane : EachLane(lanes)) {
        if (hasLane(lanes, lane ^ distance) && addresses[lane] != addresses[lane ^ distance]) {
            return false;
        }
    }
    return true;
}

// The banks serve 128 bytes at a time. So 8-byte accesses go half a warp at a time and 16-byte ones
// a quarter, and only lanes that go together can conflict. A vectorised load serves twice as many
// lanes at once when they share their addresses in pairs.
void countShared(Access::Kind kind, std::uint32_t size, LaneMask lanes, const Row& addresses,
                 SharedTraffic& traffic) {
    ++traffic.requests;
    if (isInOneRow(addresses)) {
        return;
    }
    unsigned together = std::min<unsigned>(kWarpSize, kBanks * kBankBytes / size);
    if (size > kBankBytes && kind == Access::kRead &&
        (isInPairs(lanes, addresses, 1) || isInPairs(lanes, addresses, 2))) {
        together *= 2;
    }
    unsigned conflicts = 0;
    for (unsigned first = 0; first < kWarpSize; first += together) {
        const unsigned ways = conflictWays(lanes & (firstLanes(together) << first), addresses);
        conflicts += ways - 1;
        traffic.worstWays = std::max(traffic.worstWays, ways);
    }
    traffic.conflicts += conflicts;
    if (conflicts > 0) {
        notePattern(size, lanes, addresses, traffic.pattern);
    }
}

// How many lanes have the address of an earlier lane.
std::size_t repeatsAmong(LaneMask lanes, const Row& addresses) {
    std::array<std::uint64_t, kWarpSize> sorted;
    auto* end = sorted.begin();
    for (const unsigned lane : EachLane(lanes)) {
        *end++ = addresses[lane];
    }
    std::sort(sorted.begin(), end);
    return static_cast<std::size_t>(end - std::unique(sorted.begin(), end));
}

}  // namespace

void countRequest(Space space, Access::Kind kind, std::uint32_t size, LaneMask lanes,
                  const Row& addresses, Counters& counters) {
    const bool isGlobal = space == Space::kGlobal;
    const bool isLoad = kind == Access::kRead;
    if (kind == Access::kAtomic) {
        (isGlobal ? counters.globalAtomics : counters.sharedAtomics) += countLanes(lanes);
        (isGlobal ? counters.globalAtomicReplays : counters.sharedAtomicReplays) +=
            repeatsAmong(lanes, addresses);
    } else if (isGlobal) {
        countGlobal(size, lanes, addresses, isLoad ? counters.globalLoads : counters.globalStores);
    } else {
        countShared(kind, size, lanes, addresses,
                    isLoad ? counters.sharedLoads : counters.sharedStores);
    }
}

// Nsight Compute counts the load of a cp.async, but not its store. Bulk copies and wgmma reach
// shared memory without load and store instructions too.
bool countRequestOf(const Step& step, Space space, Access::Kind kind, std::uint32_t size,
                    LaneMask lanes, const Row& addresses, Counters& counters) {
    const Role role = step.instruction.role;
    if (space == Space::kShared &&
        (role == Role::kAsyncCopy || (role == Role::kTile && step.instruction.tile->isAsync()))) {
        return false;
    }
    countRequest(space, kind, size, lanes, addresses, counters);
    if (role == Role::kTile) {
        noteTiles(space, kind, counters);
    }
    return true;
}

}  // namespace sim
