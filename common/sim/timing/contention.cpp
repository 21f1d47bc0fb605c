#include "sim/timing/contention.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>
#include <utility>

namespace sim::timing {
namespace {

// So many neighbouring lines lie in one slice of L2, whose atomic unit does a sector at a time.
constexpr std::uint64_t kLinesOfASlice = 4;

// The atomics of one line, or of one slice.
struct Load {
    HotSpot spot;
    double lanes = 0;
    // Of compare-and-swaps that are tried until they succeed: the successes, and their words.
    double swaps = 0;
    std::array<std::uint32_t, kLinesOfASlice> swappedWords{};

    // On the simulator warps take turns, so only the lanes of one warp make each other try again.
    // On a GPU, one of an address's rivals wins in each round, and on average half are still
    // trying.
    [[nodiscard]] double cyclesWithRetries(const Gpu& gpu, double fewestRivals) const {
        double words = 0;
        for (const std::uint32_t ofLine : swappedWords) {
            words += countLanes(ofLine);
        }
        const double rivals = swaps / std::max(words, 1.0);
        const double round = std::max(gpu.atomicLatency, swaps / 2 * spot.cycles / lanes);
        return std::max(spot.cycles, rivals < fewestRivals ? 0 : rivals * round);
    }
};

// By slot and line.
using Updates = std::map<std::pair<std::uint32_t, std::uint64_t>, Load>;

Updates updatesOf(const Subject& subject, const BlockTrace& block) {
    const Gpu& gpu = subject.gpu;
    Updates updates;
    for (const WarpTrace& warp : block.warps) {
        forEachRequest(warp, [&](const Event& event, const Line* first) {
            const Op& op = subject.code.ops[event.op];
            for (const Line* line = first; op.kind == Op::kAtomic && line != first + event.lines;
                 ++line) {
                const double sums = op.update == Op::Update::kReal ? line->repeats : 0;
                Load& load = updates[{op.slot, line->number}];
                load.lanes += 1.0 * event.lanes / event.lines;
                if (op.isSwap && op.isPoll) {
                    load.swaps += countLanes(line->words) * block.changingSwaps;
                    load.swappedWords[0] |= line->words;
                }
                HotSpot& spot = load.spot;
                spot.cycles +=
                    std::max(line->passes * gpu.atomicIntegerCycles, sums * gpu.atomicFloatCycles);
                spot.updates += line->repeats;
                spot.site = op.site;
                ++spot.lines;
            }
        });
    }
    return updates;
}

}  // namespace

// Only blocks that are resident together compete, so this looks at one wave, from the grid's
// middle.
HotSpot findHotSpot(const Subject& subject, const Population& population) {
    constexpr std::size_t kMostUpdates = 300'000;
    const std::vector<Op>& ops = subject.code.ops;
    if (std::none_of(ops.begin(), ops.end(), [](const Op& op) { return op.kind == Op::kAtomic; })) {
        return {};
    }
    const std::uint64_t wave = std::min(population.residentBlocks(), population.blocks());
    const std::uint64_t first = (population.blocks() - wave) / 2;
    std::unordered_map<const BlockTrace*, Updates> known;
    std::unordered_map<std::uint64_t, Load> slices;
    std::map<std::uint32_t, double> linesAt;  // by site
    double work = 0;
    std::size_t seen = 0;
    for (std::uint64_t index = first; index < first + wave && seen < kMostUpdates; ++index) {
        const BlockTrace& block = population.standIn(index);
        if (known.count(&block) == 0) {
            known[&block] = updatesOf(subject, block);
        }
        for (const auto& [place, load] : known[&block]) {
            const HotSpot& spot = load.spot;
            const auto [slot, line] = place;
            // The popular bins of a histogram are the same in every block.
            const bool stays = population.motion(slot).kind == Motion::kScattered;
            const std::uint64_t shift = stays ? 0 : population.shift(slot, block.index, index);
            const std::uint64_t moved = population.moved(slot, line, shift / kLineWords);
            Load& slice = slices[moved / kLinesOfASlice];
            slice.spot = {slice.spot.cycles + spot.cycles, slice.spot.updates + spot.updates,
                          spot.site};
            slice.lanes += load.lanes;
            slice.swaps += load.swaps;
            slice.swappedWords[moved % kLinesOfASlice] |= load.swappedWords[0];
            linesAt[spot.site] += spot.lines;
        }
        seen += known[&block].size();
        work += block.recordedWork;
    }
    // The copies of one stand-in are rivals that the real blocks may not be.
    const double copies = static_cast<double>(wave) / static_cast<double>(known.size());
    HotSpot hottest;
    for (const auto& [number, slice] : slices) {
        if (const double cycles = slice.cyclesWithRetries(subject.gpu, 3 * copies);
            cycles > hottest.cycles) {
            hottest = {cycles, slice.spot.updates, slice.spot.site};
        }
    }
    const double times = population.work() / std::max(work, 1.0);
    return {hottest.cycles * times, hottest.updates * times, hottest.site,
            linesAt[hottest.site] * times};
}

Waiting findWaiting(const Subject& subject, const Population& population) {
    const Gpu& gpu = subject.gpu;
    const BlockTrace& block = *population.typical().back();
    Waiting waiting;
    bool publishesFirst = false;
    for (const WarpTrace& warp : block.warps) {
        bool hasPolled = false;
        double sincePoll = 0;  // 0 once it has passed on what it waited for
        for (const Event& event : warp.events) {
            const Op& op = subject.code.ops[event.op];
            const bool isGlobal = event.place == Event::kGlobal;
            if (isGlobal && op.isPoll) {
                // The signal travels to L2, and on average half a poll is lost before one sees it.
                sincePoll = gpu.atomicLatency / 2 + 1.5 * gpu.l2Latency;
                waiting.window = std::max<unsigned>(waiting.window, event.lanes);
                hasPolled = true;
            } else if (isGlobal && op.isSignal) {
                publishesFirst = publishesFirst || !hasPolled;
                waiting.chainCycles += std::exchange(sincePoll, 0);
            } else if (sincePoll > 0) {
                sincePoll += isGlobal && op.kind != Op::kStore ? gpu.l2Latency : op.cost.latency;
            }
        }
    }
    if (waiting.chainCycles == 0 || population.blocks() == 1) {
        return {};
    }
    return publishesFirst ? Waiting{0, waiting.window}
                          : Waiting{waiting.chainCycles * population.work() / block.work, 0};
}

}  // namespace sim::timing
