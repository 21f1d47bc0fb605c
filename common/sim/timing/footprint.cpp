// A block's warps take turns, each with the run of loads that an unrolled loop issues together.
// "Lately" is as far back as the block's fair share of L2 reaches, and a table of that size
// remembers it.
#include "sim/timing/footprint.h"

#include <algorithm>
#include <utility>

namespace sim::timing {
namespace {

class Filter {
public:
    Filter(const Code& code, const Population& population, std::size_t lines)
        : code_(code), population_(population), recent_(lines) {}

    std::vector<Touch> footprintOf(BlockTrace& block) {
        std::vector<Cursor> cursors;
        cursors.reserve(block.warps.size());
        for (WarpTrace& warp : block.warps) {
            cursors.push_back(
                {warp.events.data(), warp.events.data() + warp.events.size(), warp.lines.data()});
        }
        touches_.clear();
        for (bool hasMore = true; std::exchange(hasMore, false);) {
            for (Cursor& at : cursors) {
                hasMore = takeTurn(at) || hasMore;
            }
        }
        return touches_;
    }

private:
    struct Cursor {
        const Event* event;
        const Event* end;
        Line* line;
    };

    // Returns whether the warp has more to do.
    bool takeTurn(Cursor& at) {
        constexpr unsigned kLoadsInARow = 16;
        for (unsigned loads = 0; at.event != at.end && loads < kLoadsInARow; ++at.event) {
            const Op& op = code_.ops[at.event->op];
            for (const Line* end = at.line + at.event->lines; at.line != end; ++at.line) {
                note(*at.line, op);
            }
            loads += at.event->lines == 0 ? 0 : op.kind == Op::kLoad ? 1 : kLoadsInARow;
        }
        return at.event != at.end;
    }

    // A place in the footprint. It is checked before use, so another block's does no harm.
    struct Recent {
        std::size_t touch = 0;
        unsigned sectors = 0;
    };

    void note(Line& line, const Op& op) {
        if (population_.motion(op.slot).buffer.isOnHost) {
            return;
        }
        const Op::Kind kind = op.kind == Op::kAsyncCopy ? Op::kLoad : op.kind;
        Recent& recent =
            recent_[oneOf(recent_.size(), scrambled(line.number + (std::uint64_t{kind} << 56)))];
        const bool isKnown = recent.touch < touches_.size() &&
                             touches_[recent.touch].line == line.number &&
                             touches_[recent.touch].kind == kind;
        const unsigned sectors = sectorsAmong(line.words);
        line.isFresh = !isKnown || (kind != Op::kStore && (sectors & ~recent.sectors) != 0);
        if (line.isFresh) {
            recent = {touches_.size(), sectors | (isKnown ? recent.sectors : 0)};
            touches_.push_back({line.number, line.words, op.slot, kind});
        } else {
            touches_[recent.touch].words |= line.words;
        }
    }

    const Code& code_;
    const Population& population_;
    std::vector<Recent> recent_;
    std::vector<Touch> touches_;
};

}  // namespace

Footprints footprintsOf(const Subject& subject, const Population& population) {
    const double resident =
        static_cast<double>(std::min(population.residentBlocks(), population.blocks()));
    const double share = subject.gpu.l2Bytes / subject.gpu.l2Copies / kLineBytes / resident;
    Filter filter(subject.code, population,
                  static_cast<std::size_t>(std::clamp(share, 16., 8192.)));
    Footprints footprints;
    for (BlockTrace* block : population.recorded()) {
        footprints[block] = filter.footprintOf(*block);
    }
    filter.footprintOf(*subject.trace.heaviest());
    return footprints;
}

}  // namespace sim::timing
