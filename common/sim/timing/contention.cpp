#include "sim/timing/contention.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace sim::timing {
namespace {

// So many neighbouring lines lie in one slice of L2, whose atomic unit does a sector at a time.
constexpr std::uint64_t kLinesOfASlice = 4;

// By slot and line.
using Updates = std::map<std::pair<std::uint32_t, std::uint64_t>, HotSpot>;

Updates updatesOf(const Subject& subject, const BlockTrace& block) {
    const Gpu& gpu = subject.gpu;
    Updates updates;
    for (const WarpTrace& warp : block.warps) {
        forEachRequest(warp, [&](const Event& event, const Line* first) {
            const Op& op = subject.code.ops[event.op];
            for (const Line* line = first; op.kind == Op::kAtomic && line != first + event.lines;
                 ++line) {
                const double sums = op.update == Op::Update::kReal ? line->repeats : 0;
                HotSpot& spot = updates[{op.slot, line->number}];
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
    std::unordered_map<std::uint64_t, HotSpot> slices;
    std::map<std::uint32_t, double> linesAt;  // by site
    HotSpot hottest;
    double work = 0;
    std::size_t seen = 0;
    for (std::uint64_t index = first; index < first + wave && seen < kMostUpdates; ++index) {
        const BlockTrace& block = population.standIn(index);
        if (known.count(&block) == 0) {
            known[&block] = updatesOf(subject, block);
        }
        for (const auto& [place, spot] : known[&block]) {
            const auto [slot, line] = place;
            // The popular bins of a histogram are the same in every block.
            const bool stays = population.motion(slot).kind == Motion::kScattered;
            const std::uint64_t shift = stays ? 0 : population.shift(slot, block.index, index);
            HotSpot& slice =
                slices[population.moved(slot, line, shift / kLineWords) / kLinesOfASlice];
            slice = {slice.cycles + spot.cycles, slice.updates + spot.updates, spot.site};
            linesAt[spot.site] += spot.lines;
            hottest = slice.cycles > hottest.cycles ? slice : hottest;
        }
        seen += known[&block].size();
        work += block.recordedWork;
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
