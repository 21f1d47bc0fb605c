// Each mistake is proved by making it: the CPU runs the lab's algorithm with that one flaw, for
// each size of tile, and a submission that gives the very same values is told the cause.
//
// With tiles of 2, the input 1 2 3 4 has the totals 3 and 7, and the right answer is 1 3 6 10. With
// no offsets it is 1 3 3 7, and with offsets that take in the tile's own total it is 4 6 13 17.
#include "mistakes.h"

#include <algorithm>
#include <cmath>

namespace lab9 {
namespace {

using Numbers = std::vector<unsigned>;
using spec::Attempt;

enum class Flaw : std::uint8_t {
    kNoOffsets,
    kOwnTotal,
    kTotalsUnscanned,
    kTwoLevels,
    kLastStepMissing,
    kFirstSlotUnread,
    kOffsetStored,
    kFirstSlotAsTotal,
};

// Kogge-Stone. Going down the slots, each reads an earlier one before that is changed.
void scanTile(unsigned* slots, std::size_t tile, Flaw flaw) {
    const std::size_t end = flaw == Flaw::kLastStepMissing ? tile / 2 : tile;
    for (std::size_t stride = 1; stride < end; stride *= 2) {
        const std::size_t lowest = flaw == Flaw::kFirstSlotUnread ? stride + 1 : stride;
        for (std::size_t slot = tile - 1; slot >= lowest; --slot) {
            slots[slot] += slots[slot - stride];
        }
    }
}

Numbers flawedScan(Numbers values, std::size_t tile, Flaw flaw) {
    const std::size_t n = values.size();
    Numbers totals((n - 1) / tile + 1);
    values.resize(totals.size() * tile);
    for (std::size_t t = 0; t < totals.size(); ++t) {
        scanTile(&values[t * tile], tile, flaw);
        totals[t] = values[t * tile + (flaw == Flaw::kFirstSlotAsTotal ? 0 : tile - 1)];
    }
    values.resize(n);
    if (totals.size() == 1 || flaw == Flaw::kNoOffsets) {
        return values;
    }
    if (flaw != Flaw::kTotalsUnscanned) {
        totals = flawedScan(totals, tile, flaw == Flaw::kTwoLevels ? Flaw::kNoOffsets : flaw);
    }
    const std::size_t back = flaw == Flaw::kOwnTotal ? 0 : 1;
    for (std::size_t i = back * tile; i < n; ++i) {
        values[i] = totals[i / tile - back] + (flaw == Flaw::kOffsetStored ? 0 : values[i]);
    }
    return values;
}

const Numbers& inputOf(const Attempt& attempt) {
    return attempt.inputs[0].as<unsigned>();
}

void addMistakesOfTiles(std::size_t tile, std::vector<spec::Mistake>& all) {
    const auto add = [&](const char* id, Flaw flaw, const std::string& cause) {
        all.push_back({id, cause, [tile, flaw](const Attempt& attempt) {
                           return attempt.gives(
                               spec::joined(flawedScan(inputOf(attempt), tile, flaw)));
                       }});
    };
    const std::string size = std::to_string(tile);
    add("no-offsets", Flaw::kNoOffsets,
        "The sums start again after every " + size +
            " elements. If that is a tile, add the sum of all the earlier tiles to each element. "
            "If it is half of one, the scan within a tile ends a step too soon.");
    add("own-total", Flaw::kOwnTotal,
        "Each tile's offset takes in the tile's own total. The scan of the totals is inclusive, so "
        "tile t needs element t - 1 of it, and tile 0 needs nothing.");
    add("totals-unscanned", Flaw::kTotalsUnscanned,
        "Each tile gets the total of just the one tile before it, and not of all the earlier "
        "ones. Scan the totals before you add them, and add the scanned ones.");
    add("two-levels", Flaw::kTwoLevels,
        "The totals are scanned only " + size +
            " at a time, so the sums go wrong once there are more tiles than that. The scan of the "
            "totals needs offsets of its own: let the function call itself.");
    add("last-step-missing", Flaw::kLastStepMissing,
        "Within a tile, each sum reaches back only " + std::to_string(tile / 2) +
            " elements. The scan ends a step too soon: its last stride must be half of the tile.");
    add("first-slot-unread", Flaw::kFirstSlotUnread,
        "The first element of each tile is left out of the later sums. Thread number `stride` "
        "must add slot 0, so compare with >=, not >.");
    add("first-slot-as-total", Flaw::kFirstSlotAsTotal,
        "A tile's first element is taken for its total. Unlike a reduction, a scan leaves the "
        "total "
        "in its last slot.");
    add("offset-stored", Flaw::kOffsetStored,
        "Every tile but the first holds nothing but its offset. Add the offset with +=, not =.");
}

bool isExclusive(const Attempt& attempt) {
    spec::Values shifted{0};
    shifted.insert(shifted.end(), attempt.gold.begin(), attempt.gold.end() - 1);
    return attempt.gives(shifted);
}

// The values differ from gold at most in their upper bits, where a flag or a narrow type may be.
bool hasRightLowBits(const Attempt& attempt) {
    return std::equal(
        attempt.gold.begin(), attempt.gold.end(), attempt.actual.begin(),
        [](double gold, double actual) { return std::fmod(gold - actual, 65536) == 0; });
}

// A float holds small sums exactly. Of a large first element it keeps 24 bits.
bool isRoundedToFloat(const Attempt& attempt) {
    const double rounded = static_cast<float>(attempt.gold[0]);
    return attempt.gives(attempt.gold) ||
           (rounded != attempt.gold[0] && attempt.actual[0] == rounded);
}

}  // namespace

std::vector<spec::Mistake> mistakes() {
    std::vector<spec::Mistake> all = {
        {"exclusive",
         "That is an exclusive scan, in which out[i] leaves out in[i]. This lab's is inclusive: "
         "add "
         "each element to its own sum.",
         isExclusive},
        {"not-scanned", "The output is a copy of the input: no step of the scan changes it.",
         [](const Attempt& attempt) { return attempt.gives(spec::joined(inputOf(attempt))); }},
        {"high-bits-lost",
         "Every sum is right in its low 16 bits, and some lose higher ones. A sum needs all 32: "
         "keep it in an unsigned, and keep flags out of that word.",
         hasRightLowBits},
        {"float-sums",
         "Large values are rounded to 24 bits, as in a float. Keep the slots and the sums "
         "unsigned.",
         isRoundedToFloat},
    };
    for (std::size_t tile = 32; tile <= 16384; tile *= 2) {
        addMistakesOfTiles(tile, all);
    }
    return all;
}

}  // namespace lab9
