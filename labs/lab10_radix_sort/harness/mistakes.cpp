// A radix sort whose passes are right but badly chosen still makes a stable sort, only by something
// other than the whole key. So each such mistake is proved by making that sort on the CPU. A sort
// that stops after 16 bits, for one, gives the stable order by `key & 0xffff`.
#include "mistakes.h"

#include <algorithm>

namespace lab10 {
namespace {

using Keys = std::vector<unsigned>;
using Order = std::function<unsigned(unsigned)>;
using spec::Attempt;
using spec::Mistake;

const Keys& keysOf(const Attempt& attempt) {
    return attempt.inputs[0].as<unsigned>();
}

std::function<bool(const Attempt&)> isSortedBy(const Order& order) {
    return [order](const Attempt& attempt) {
        // The index breaks ties, which makes the sort stable.
        const Keys& keys = keysOf(attempt);
        std::vector<std::pair<unsigned, std::size_t>> ranked(keys.size());
        for (std::size_t i = 0; i < keys.size(); ++i) {
            ranked[i] = {order(keys[i]), i};
        }
        std::sort(ranked.begin(), ranked.end());
        spec::Values sorted(keys.size());
        std::transform(ranked.begin(), ranked.end(), sorted.begin(),
                       [&](const auto& each) { return keys[each.second]; });
        return attempt.gives(sorted);
    };
}

Order maskedBy(unsigned mask) {
    return [mask](unsigned key) { return key & mask; };
}

Order withDigitsReversed(int digitBits) {
    return [digitBits](unsigned key) {
        unsigned reversed = 0;
        for (int shift = 0; shift < 32; shift += digitBits) {
            reversed = reversed << digitBits | (key >> shift & ((1U << digitBits) - 1));
        }
        return reversed;
    };
}

std::vector<Mistake> mistakesOfOrder() {
    std::vector<Mistake> all = {
        {"descending", "That is descending order. Keys with the smaller digit go to the front.",
         isSortedBy([](unsigned key) { return ~key; })},
        {"signed-order",
         "Keys of 2^31 and more come first, as negative ints would. Treat the top bit like any "
         "other, and keep the keys unsigned.",
         isSortedBy([](unsigned key) { return key ^ 0x80000000U; })},
        {"not-sorted", "The output is a copy of the input: no pass that reaches it moves a key.",
         isSortedBy(maskedBy(0))},
        {"lowest-bit-skipped",
         "The keys are in order but for their lowest bit. The first pass is of bit 0.",
         isSortedBy(maskedBy(~1U))},
    };
    for (const int bits : {1, 2, 4, 8, 16, 24, 28, 30, 31}) {
        all.push_back({"low-bits-only",
                       "The keys are sorted by just their lowest " +
                           (bits == 1 ? "bit" : std::to_string(bits) + " bits") +
                           ". Either the passes end too soon, or the last one writes to the spare "
                           "array and not to out.",
                       isSortedBy(maskedBy((1U << bits) - 1))});
    }
    for (const int digitBits : {1, 2, 4, 8}) {
        all.push_back({"highest-digit-first",
                       "The lowest digit decides the order, so the passes run from the highest "
                       "down. The last pass counts the most: start at bit 0.",
                       isSortedBy(withDigitsReversed(digitBits))});
        all.push_back({"last-pass-only",
                       "Only the last pass shows in the output, as if each one read the input "
                       "again. Let a pass read what the one before it wrote.",
                       isSortedBy(maskedBy(~0U << (32 - digitBits)))});
    }
    return all;
}

// The last pass has done its job on the right keys, and what came before it is lost in a way that
// none of the other mistakes gives.
bool hasOnlyTheTopBitRight(const Attempt& attempt, const std::vector<Mistake>& others) {
    if (attempt.gives(attempt.gold)) {
        return true;
    }
    constexpr std::size_t kEnoughKeys = 16;  // Fewer can fit another mistake by chance.
    spec::Values sorted = attempt.actual;
    std::sort(sorted.begin(), sorted.end());
    return sorted == attempt.gold &&
           std::is_partitioned(attempt.actual.begin(), attempt.actual.end(),
                               [](double key) { return key < 0x1p31; }) &&
           (sorted.size() < kEnoughKeys ||
            std::none_of(others.begin(), others.end(),
                         [&](const Mistake& other) { return other.fits(attempt); }));
}

Mistake tilesSortedApart(std::size_t tile) {
    return {"tiles-apart",
            "Each tile of " + std::to_string(tile) +
                " keys is sorted by itself, and no key leaves its tile. A key's place depends on "
                "the counts of all the tiles.",
            [tile](const Attempt& attempt) {
                spec::Values keys = spec::joined(keysOf(attempt));
                for (std::size_t first = 0; first < keys.size(); first += tile) {
                    std::sort(keys.data() + first,
                              keys.data() + std::min(first + tile, keys.size()));
                }
                return attempt.gives(keys);
            }};
}

}  // namespace

std::vector<Mistake> mistakes() {
    std::vector<Mistake> all = mistakesOfOrder();
    for (std::size_t tile = 32; tile <= 16384; tile *= 2) {
        all.push_back(tilesSortedApart(tile));
    }
    const auto isUnstable = [others = all](const Attempt& attempt) {
        return hasOnlyTheTopBitRight(attempt, others);
    };
    all.push_back({"unstable",
                   "Every key is there, and the top bit is in order, but the lower bits are not. "
                   "Either a pass is not stable, and changes the order of keys with the same "
                   "digit, or the passes leave some bits out.",
                   isUnstable});
    return all;
}

}  // namespace lab10
