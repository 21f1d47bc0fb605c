#include "sim/timing/record/requests.h"

#include <algorithm>
#include <array>

namespace sim::timing {
namespace {

// Calls visit(value, count) for each different value, in rising order.
template <typename Visit>
void forEachDifferent(LaneMask lanes, const Row& values, const Visit& visit) {
    std::array<std::uint64_t, kWarpSize> sorted;
    auto* end = sorted.begin();
    for (const unsigned lane : EachLane(lanes)) {
        *end++ = values[lane];
    }
    if (!std::is_sorted(sorted.begin(), end)) {
        std::sort(sorted.begin(), end);
    }
    for (auto* first = sorted.begin(); first != end;) {
        auto* next =
            std::find_if(first, end, [first](std::uint64_t each) { return each != *first; });
        visit(*first, static_cast<unsigned>(next - first));
        first = next;
    }
}

// The bits in which the lanes' addresses differ.
SIM_WIDE_VECTORS std::uint64_t differencesAmong(LaneMask lanes, const Row& addresses) {
    const std::uint64_t first = addresses[firstLane(lanes)];
    std::uint64_t differences = 0;
    forLanes(lanes, [&](std::size_t lane) { differences |= addresses[lane] ^ first; });
    return differences;
}

unsigned differentWordsInOneBank(LaneMask lanes, const Row& addresses) {
    std::array<std::array<std::uint32_t, kWarpSize>, kLineWords> rowsInBank;
    std::array<std::uint8_t, kLineWords> counts{};
    unsigned most = 0;
    for (const unsigned lane : EachLane(lanes)) {
        const std::size_t bank = addresses[lane] / kWordBytes % kLineWords;
        const auto row = static_cast<std::uint32_t>(addresses[lane] / kLineBytes);
        auto* const end = rowsInBank[bank].begin() + counts[bank];
        if (counts[bank] == 0 || std::find(rowsInBank[bank].begin(), end, row) == end) {
            *end = row;
            most = std::max<unsigned>(most, ++counts[bank]);
        }
    }
    return most;
}

bool sharesInPairs(LaneMask lanes, const Row& addresses) {
    bool withNext = true;
    bool withNextButOne = true;
    for (const unsigned lane : EachLane(lanes)) {
        const auto isLike = [&](unsigned other) {
            return !hasLane(lanes, other) || addresses[other] == addresses[lane];
        };
        withNext = withNext && isLike(lane ^ 1);
        withNextButOne = withNextButOne && isLike(lane ^ 2);
    }
    return withNext || withNextButOne;
}

std::uint32_t wordsAt(std::uint64_t address, std::uint32_t size) {
    return firstLanes((size + kWordBytes - 1) / kWordBytes) << (address % kLineBytes / kWordBytes);
}

}  // namespace

Wavefronts wavefrontsOf(std::uint32_t size, LaneMask lanes, const Row& addresses,
                        bool servesPairs) {
    const std::uint64_t differences = differencesAmong(lanes, addresses);
    unsigned together = std::min<unsigned>(kWarpSize, kLineBytes / size);
    if (together < kWarpSize && servesPairs &&
        (differences == 0 || sharesInPairs(lanes, addresses))) {
        together *= 2;
    }
    Wavefronts wavefronts;
    for (unsigned first = 0; first < kWarpSize; first += together) {
        if (const LaneMask part = lanes & firstLanes(together) << first; part != 0) {
            const unsigned ways =
                differences < kLineBytes ? 1 : differentWordsInOneBank(part, addresses);
            wavefronts = {wavefronts.count + ways, wavefronts.fewest + 1,
                          std::max(wavefronts.ways, ways)};
        }
    }
    return wavefronts;
}

unsigned mostOnOneAddress(LaneMask lanes, const Row& addresses) {
    unsigned most = 0;
    forEachDifferent(lanes, addresses,
                     [&most](std::uint64_t, unsigned count) { most = std::max(most, count); });
    return most;
}

unsigned mostOnOneBank(LaneMask lanes, const Row& addresses) {
    std::array<unsigned, kLineWords> counts{};
    for (const unsigned lane : EachLane(lanes)) {
        ++counts[addresses[lane] / kWordBytes % kLineWords];
    }
    return *std::max_element(counts.begin(), counts.end());
}

unsigned differentValues(LaneMask lanes, const Row& values) {
    unsigned different = 0;
    forEachDifferent(lanes, values, [&different](std::uint64_t, unsigned) { ++different; });
    return different;
}

void appendLines(std::uint32_t size, LaneMask lanes, const Row& addresses, bool isAtomic,
                 std::vector<Line>& lines) {
    if (!isAtomic && differencesAmong(lanes, addresses) < kLineBytes) {
        std::uint32_t words = 0;
        forLanes(lanes, [&](std::size_t lane) { words |= wordsAt(addresses[lane], size); });
        lines.push_back({addresses[firstLane(lanes)] / kLineBytes, words});
        return;
    }
    const std::size_t first = lines.size();
    std::uint64_t sector = ~std::uint64_t{0};
    unsigned mostInSector = 0;
    forEachDifferent(lanes, addresses, [&](std::uint64_t address, unsigned count) {
        if (lines.size() == first || lines.back().number != address / kLineBytes) {
            lines.push_back({address / kLineBytes});
        }
        if (sector != address / kSectorBytes) {
            sector = address / kSectorBytes;
            mostInSector = 0;
        }
        Line& line = lines.back();
        line.words |= wordsAt(address, size);
        line.repeats = std::max<std::uint8_t>(line.repeats, count);
        line.passes += count - std::min(count, mostInSector);
        mostInSector = std::max(mostInSector, count);
    });
}

}  // namespace sim::timing
