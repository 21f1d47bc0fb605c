// Each mistake is proved by making it: the CPU runs an online softmax with that one flaw, for each
// size of tile where that matters, and a submission that gives the same values is told the cause.
#include "mistakes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "inputs.h"

namespace lab15 {
namespace {

using spec::Attempt;
using Row = std::array<float, kColumns>;

enum class Flaw : std::uint8_t {
    kUnscaled,
    kScaledBy64,
    kBaseTwo,
    kNoMask,
    kMaskByTile,
    kOwnKeyMasked,
    kMaskReversed,
    kZeroForEveryMasked,
    kZeroForMaskedInTile,
    kKeyCountedInTile,
    kQueryCountedInTile,
    kBothCountedInTile,
    kOwnTileAlone,
    kFirstHeadsKeys,
    kFirstTileAgain,
    kNoMaximum,
    kMaximumFromZero,
    kMaximumFromRoundNumber,
    kRoundNumberForEveryMasked,
    kRoundNumberForMaskedInTile,
    kSumsNotShrunk,
    kTotalNotShrunk,
    kNothingShrunk,
    kNotDivided,
};

// No case has a score between this and -1,000, so it stands for every number from there to -1e26.
constexpr float kRoundNumber = -1e20F;

// Which of the two arrays a flaw in the indices applies to.
enum class Misread : std::uint8_t { kBoth, kKeys, kValues };

struct Tiling {
    std::size_t keys;
    bool isPadded;  // The last tile is filled up with keys and values of zeros.
    Misread misread = Misread::kBoth;
};

// One query's attention with a flaw. Keys are counted within the head.
class FlawedQuery {
public:
    FlawedQuery(const Inputs& in, std::size_t row, Flaw flaw, Tiling tiling)
        : in_(in),
          row_(row),
          own_(row % in.length),
          flaw_(flaw),
          tile_(tiling.keys),
          misread_(tiling.misread),
          keyCount_(tiling.isPadded ? (in.length + tile_ - 1) / tile_ * tile_ : in.length) {}

    // It is in float, so that it overflows where a kernel does.
    Row attend() {
        for (std::size_t start = firstKey(); start < endOfKeys(); start += tile_) {
            addTile(start, std::min(start + seenInTile(), endOfKeys()));
        }
        for (float& sum : sums_) {
            sum /= flaw_ == Flaw::kNotDivided ? 1 : total_;
        }
        return sums_;
    }

private:
    [[nodiscard]] float firstMaximum() const {
        if (flaw_ == Flaw::kMaximumFromRoundNumber) {
            return kRoundNumber;
        }
        return flaw_ == Flaw::kNoMaximum || flaw_ == Flaw::kMaximumFromZero ? 0 : -INFINITY;
    }

    [[nodiscard]] std::size_t firstKey() const {
        if (flaw_ == Flaw::kOwnTileAlone) {
            return own_ - own_ % tile_;
        }
        return flaw_ == Flaw::kMaskReversed ? own_ : 0;
    }

    [[nodiscard]] std::size_t seenInTile() const {
        if (flaw_ == Flaw::kKeyCountedInTile) {
            return std::min(own_ + 1, tile_);
        }
        return flaw_ == Flaw::kBothCountedInTile ? own_ % tile_ + 1 : tile_;
    }

    [[nodiscard]] std::size_t endOfKeys() const {
        if (flaw_ == Flaw::kNoMask || flaw_ == Flaw::kMaskReversed ||
            flaw_ == Flaw::kZeroForEveryMasked || flaw_ == Flaw::kRoundNumberForEveryMasked) {
            return keyCount_;
        }
        if (flaw_ == Flaw::kMaskByTile || flaw_ == Flaw::kZeroForMaskedInTile ||
            flaw_ == Flaw::kRoundNumberForMaskedInTile || flaw_ == Flaw::kKeyCountedInTile) {
            return std::min(keyCount_, (own_ / tile_ + 1) * tile_);
        }
        if (flaw_ == Flaw::kQueryCountedInTile) {
            return own_ % tile_ + 1;
        }
        return flaw_ == Flaw::kOwnKeyMasked ? own_ : own_ + 1;
    }

    [[nodiscard]] std::size_t rowOf(std::size_t key, Misread array) const {
        if (misread_ != Misread::kBoth && misread_ != array) {
            return in_.headOf(row_) + key;
        }
        return (flaw_ == Flaw::kFirstHeadsKeys ? 0 : in_.headOf(row_)) +
               (flaw_ == Flaw::kFirstTileAgain ? key % tile_ : key);
    }

    [[nodiscard]] float scoreOf(std::size_t key) const {
        if (key > own_ && (flaw_ == Flaw::kRoundNumberForEveryMasked ||
                           flaw_ == Flaw::kRoundNumberForMaskedInTile)) {
            return kRoundNumber;
        }
        const bool isZeroIfMasked =
            flaw_ == Flaw::kZeroForEveryMasked || flaw_ == Flaw::kZeroForMaskedInTile;
        if (key >= in_.length || (isZeroIfMasked && key > own_)) {
            return 0;
        }
        double score = in_.score(row_, rowOf(key, Misread::kKeys));
        score *= flaw_ == Flaw::kUnscaled ? 8 : 1;
        score /= flaw_ == Flaw::kScaledBy64 ? 8 : 1;
        score *= flaw_ == Flaw::kBaseTwo ? std::log(2) : 1;
        return static_cast<float>(score);
    }

    void addTile(std::size_t start, std::size_t end) {
        std::vector<float> scores;
        for (std::size_t key = start; key < end; ++key) {
            scores.push_back(scoreOf(key));
        }
        if (flaw_ != Flaw::kNoMaximum) {
            raiseMaximum(*std::max_element(scores.begin(), scores.end()));
        }
        for (std::size_t key = start; key < end; ++key) {
            const float weight = std::exp(scores[key - start] - maximum_);
            total_ += weight;
            for (std::size_t d = 0; d < kColumns && key < in_.length; ++d) {
                sums_[d] += weight * in_.v[rowOf(key, Misread::kValues) * kColumns + d];
            }
        }
    }

    void raiseMaximum(float score) {
        const float shrink = std::exp(maximum_ - std::max(maximum_, score));
        maximum_ = std::max(maximum_, score);
        total_ *= flaw_ == Flaw::kTotalNotShrunk || flaw_ == Flaw::kNothingShrunk ? 1 : shrink;
        for (float& sum : sums_) {
            sum *= flaw_ == Flaw::kSumsNotShrunk || flaw_ == Flaw::kNothingShrunk ? 1 : shrink;
        }
    }

    const Inputs& in_;
    std::size_t row_;
    std::size_t own_;
    Flaw flaw_;
    std::size_t tile_;
    Misread misread_;
    std::size_t keyCount_;
    float maximum_ = firstMaximum();
    float total_ = 0;
    Row sums_{};
};

// The allowed errors are those of the right answer, and a wrong one may round by more. So the flaw
// need explain only 99% of how far a row is from gold.
bool explains(const Row& flawed, const Attempt& attempt, std::size_t first) {
    double distance = 0;
    for (std::size_t d = 0; d < kColumns; ++d) {
        distance = std::fmax(distance, std::abs(flawed[d] - attempt.gold[first + d]));
    }
    for (std::size_t d = 0; d < kColumns; ++d) {
        const double actual = attempt.actual[first + d];
        const double room = attempt.allowedErrors[first + d] + distance / 100;
        if (std::isfinite(flawed[d]) ? !(std::abs(actual - flawed[d]) <= room)
                                     : std::isfinite(actual) || attempt.isUnwritten[first + d]) {
            return false;
        }
    }
    return true;
}

bool hasFlaw(const Attempt& attempt, Flaw flaw, Tiling tiling) {
    const Inputs in = inputsIn(attempt.inputs, attempt.sizes);
    for (std::size_t row = 0; row < in.rows(); ++row) {
        if (!explains(FlawedQuery(in, row, flaw, tiling).attend(), attempt, row * kColumns)) {
            return false;
        }
    }
    return true;
}

// The first query sees one key, so its row of out is a copy of the first value. This asks whether
// that copy has kept only the 11 bits of a half or a TF32, or fewer.
bool isOfFewBits(const Attempt& attempt) {
    for (std::size_t d = 0; d < kColumns; ++d) {
        int exponent = 0;
        const double bits = std::ldexp(std::frexp(attempt.actual[d], &exponent), 11);
        if (bits != std::trunc(bits) ||
            !(std::abs(attempt.actual[d] - attempt.gold[d]) <= std::abs(attempt.gold[d]) / 128)) {
            return false;
        }
    }
    return true;
}

}  // namespace

std::vector<spec::Mistake> mistakes() {
    std::vector<spec::Mistake> all = {
        {"low-precision",
         "The values are rounded to 11 bits or fewer, as in TF32 or half. Keep them in float, or "
         "split each into a high and a low part.",
         isOfFewBits}};
    const auto add = [&all](const char* id, Flaw flaw, const std::vector<Tiling>& tilings,
                            const std::string& cause) {
        for (const Tiling tiling : tilings) {
            all.push_back({id, cause, [flaw, tiling](const Attempt& attempt) {
                               return hasFlaw(attempt, flaw, tiling);
                           }});
        }
    };
    const std::vector<Tiling> any = {{64, false}};
    std::vector<Tiling> tiles;
    std::vector<Tiling> steps = {{1, false}, {8, false}};  // of keys between two maxima
    for (std::size_t keys = 16; keys <= 128; keys *= 2) {
        tiles.insert(tiles.end(), {{keys, false}, {keys, true}});
        steps.push_back({keys, false});
    }

    add("unscaled", Flaw::kUnscaled, any,
        "The scores are 8 times too large. Multiply each dot product by kScoreScale.");
    add("scaled-twice", Flaw::kScaledBy64, any,
        "The dot products are divided by 64. Divide them by 8, its square root, and only once.");
    add("base-two", Flaw::kBaseTwo, any,
        "The weights are powers of 2, not of e. Use expf, or multiply by log2(e) before exp2f.");
    add("no-mask", Flaw::kNoMask, tiles,
        "Every query sees all the keys of its head. Query i may see only the keys from 0 to i.");
    add("mask-by-tile", Flaw::kMaskByTile, tiles,
        "A query sees the whole of its own tile, with the keys that come after it. In that tile, "
        "compare each key's row with the query's.");
    add("own-key-masked", Flaw::kOwnKeyMasked, any,
        "A query does not see the key in its own row, so the first sees none and divides 0 by 0. "
        "Compare with <=, not <.");
    add("mask-reversed", Flaw::kMaskReversed, tiles,
        "Each query sees the keys from its own row on, and none before. Turn the comparison "
        "round.");
    for (const Flaw flaw : {Flaw::kZeroForEveryMasked, Flaw::kZeroForMaskedInTile}) {
        add("masked-score-is-zero", flaw, tiles,
            "A masked key gets the score 0, which still has a weight, as exp(0) is 1. Give it "
            "-INFINITY, or leave it out.");
    }
    for (const Flaw flaw :
         {Flaw::kKeyCountedInTile, Flaw::kQueryCountedInTile, Flaw::kBothCountedInTile}) {
        add("mask-within-tile", flaw, tiles,
            "The mask is right only in the first tile, as it uses a place within a tile. Count "
            "both the key's row and the query's from the start of the head.");
    }
    add("own-tile-alone", Flaw::kOwnTileAlone, tiles,
        "Only the keys of a query's own tile count. Go through the earlier tiles too, and start "
        "the maximum, the total and the sums just once, before that loop.");
    add("own-key-alone", Flaw::kOwnTileAlone, {{1, false}},
        "Each output is the value in its own row, so the earlier keys count for nothing. Do the "
        "maximum, the total and the sums all carry over from one key to the next?");
    for (const auto& [misread, arrays] : {std::pair{Misread::kBoth, "keys and values"},
                                          {Misread::kKeys, "keys"},
                                          {Misread::kValues, "values"}}) {
        add("first-heads-keys", Flaw::kFirstHeadsKeys, {{64, false, misread}},
            std::string("Every head uses the ") + arrays +
                " of head 0. Add the head's start to those indices too.");
        for (const Tiling tiling : tiles) {
            add("first-tile-again", Flaw::kFirstTileAgain,
                {{tiling.keys, tiling.isPadded, misread}},
                std::string("Every tile holds the head's first ") + arrays +
                    ". Add the tile's start when you load it.");
        }
    }
    add("no-maximum", Flaw::kNoMaximum, any,
        "exp is taken of the scores themselves, and overflows above 88 or gives 0 below -104. "
        "Subtract the row's maximum first.");
    add("maximum-from-zero", Flaw::kMaximumFromZero, any,
        "The maximum starts too high, as at 0, or at FLT_MIN, which is just above 0. In a row of "
        "very negative scores every weight is then 0. Start it at -INFINITY.");
    add("maximum-too-high", Flaw::kMaximumFromRoundNumber, any,
        "In a row of scores near -1e27, the maximum ends above them all, and every weight is 0. So "
        "it starts too high, or takes in a masked key's score: a round number such as -1e9 or "
        "-1e20 is not low enough. Use -INFINITY or -FLT_MAX.");
    for (const Flaw flaw : {Flaw::kRoundNumberForEveryMasked, Flaw::kRoundNumberForMaskedInTile}) {
        add("masked-score-too-high", flaw, tiles,
            "A masked key gets a score such as -1e9 or -1e20, and in a row of still lower scores "
            "it takes all the weight. Give it -INFINITY, and start the maximum there or at "
            "-FLT_MAX.");
    }
    add("sums-not-shrunk", Flaw::kSumsNotShrunk, steps,
        "When the maximum rises, the total shrinks but the sums of the values do not. Multiply "
        "both by exp(old maximum - new maximum).");
    add("total-not-shrunk", Flaw::kTotalNotShrunk, steps,
        "When the maximum rises, the sums of the values shrink but the total does not. Multiply "
        "both by exp(old maximum - new maximum).");
    add("nothing-shrunk", Flaw::kNothingShrunk, steps,
        "When the maximum rises, the earlier weights stay as they were. Multiply the total and the "
        "sums by exp(old maximum - new maximum), before you overwrite the old maximum.");
    add("not-divided", Flaw::kNotDivided, any,
        "The weights do not add up to 1. Divide the sums by the total before you store them.");
    return all;
}

}  // namespace lab15
