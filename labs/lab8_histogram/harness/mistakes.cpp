#include "mistakes.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "gold.h"

namespace lab8 {
namespace {

using spec::Attempt;

const std::vector<std::uint8_t>& bytesOf(const Attempt& attempt) {
    return attempt.inputs[0].as<std::uint8_t>();
}

// Whether the counts are those that come of counting byte i `times(i)` times.
bool countsEach(const Attempt& attempt, const std::function<std::size_t(std::size_t)>& times) {
    const std::vector<std::uint8_t>& bytes = bytesOf(attempt);
    spec::Values counts(kBinCount);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        counts[bytes[i]] += static_cast<double>(times(i));
    }
    return attempt.gives(counts);
}

bool countsOnlyFirst(const Attempt& attempt, std::size_t count) {
    return countsEach(attempt, [count](std::size_t i) { return i < count ? 1 : 0; });
}

// Whether the bins below `end` are right, and nothing has been added to the others.
bool fillsOnlyBinsBelow(const Attempt& attempt, std::size_t end) {
    for (std::size_t bin = 0; bin < kBinCount; ++bin) {
        const bool isEmpty = attempt.actual[bin] == 0 || attempt.isUnwritten[bin];
        if (bin < end ? attempt.actual[bin] != attempt.gold[bin] : !isEmpty) {
            return false;
        }
    }
    return true;
}

bool losesTopBit(const Attempt& attempt) {
    spec::Values counts(kBinCount);
    for (int bin = 0; bin < kBinCount; ++bin) {
        counts[bin % 128] += attempt.gold[bin];
    }
    return attempt.gives(counts);
}

// Counters of any number of threads or blocks may have wrapped round, so all that is known is that
// each count is short by a multiple of their range. A count that is simply missing is no such case.
bool wrapsRound(const Attempt& attempt) {
    constexpr double kRangeOfAByte = 256;
    const auto hasWrapped = [](double actual, double gold) {
        return actual <= gold && std::fmod(gold - actual, kRangeOfAByte) == 0 &&
               (actual > 0 || gold == 0);
    };
    const bool isOfWholeRounds = bytesOf(attempt).size() % 256 == 0;
    return isOfWholeRounds ? attempt.gives(attempt.gold)
                           : std::equal(attempt.actual.begin(), attempt.actual.end(),
                                        attempt.gold.begin(), hasWrapped);
}

// A block adds 1 to every bin, or to each that it has met in its grid-stride loop.
bool addsOneForEachBlock(const Attempt& attempt) {
    const std::vector<std::uint8_t>& bytes = bytesOf(attempt);
    std::vector<bool> isMet(attempt.blocks * kBinCount);
    spec::Values counts(kBinCount);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const std::size_t at = i / attempt.blockSize % attempt.blocks * kBinCount + bytes[i];
        counts[bytes[i]] += isMet[at] ? 0 : 1;
        isMet[at] = true;
    }
    return attempt.gives(counts) ||
           attempt.gives(spec::Values(kBinCount, static_cast<double>(attempt.blocks)));
}

}  // namespace

std::vector<spec::Mistake> mistakes() {
    std::vector<spec::Mistake> all = {
        {"high-bytes-lost",
         "No byte over 127 is counted. Is a byte kept in a char, which is signed? Or are only the "
         "first 128 bins added to counts?",
         [](const Attempt& attempt) { return fillsOnlyBinsBelow(attempt, 128); }},
        {"seven-bits",
         "Bytes over 127 land 128 bins too low, so their top bit is lost: a byte has 256 values, "
         "and its mask is 0xff.",
         losesTopBit},
        {"last-bin", "Only the last bin is missed: there are 256 bins, from 0 to 255.",
         [](const Attempt& attempt) { return fillsOnlyBinsBelow(attempt, kBinCount - 1); }},
        {"bins-past-block",
         "Only as many bins arrive as a block has threads. With fewer threads than bins, each "
         "thread must loop over several.",
         [](const Attempt& attempt) {
             return attempt.blockSize != 128 && fillsOnlyBinsBelow(attempt, attempt.blockSize);
         }},
        {"small-counter",
         "Each wrong count is short by a multiple of 256, as when a counter of 8 or 16 bits wraps "
         "round. Keep every count in an unsigned.",
         wrapsRound},
        {"adds-one",
         "Each block adds 1 to a count, however many bytes it has seen. Add the block's bin.",
         addsOneForEachBlock},
        {"one-round",
         "Only the first {threads} bytes are counted, one for each thread. With a limit on the "
         "blocks, each thread needs a loop that steps by the size of the grid.",
         [](const Attempt& attempt) {
             return countsOnlyFirst(attempt, attempt.blocks * attempt.blockSize);
         }},
        {"block-stride",
         "Each block counts from its own first byte to the end, so later bytes are counted many "
         "times. The loop must step by the size of the grid, gridDim.x * blockDim.x.",
         [](const Attempt& attempt) {
             return countsEach(attempt, [&attempt](std::size_t i) {
                 return std::min(i / attempt.blockSize + 1, attempt.blocks);
             });
         }},
        {"every-thread-merges",
         "Each count is multiplied by the threads of a block, so every thread adds every bin. "
         "Share the bins out among the threads.",
         [](const Attempt& attempt) {
             return countsEach(attempt, [&attempt](std::size_t) { return attempt.blockSize; });
         }},
    };
    for (const std::size_t width : {4, 8, 16}) {
        all.push_back({"tail-lost",
                       "The last few bytes, which fill no whole load of " + std::to_string(width) +
                           ", are not counted. Let some threads take them one at a time.",
                       [width](const Attempt& attempt) {
                           return countsOnlyFirst(attempt, bytesOf(attempt).size() / width * width);
                       }});
    }
    return all;
}

}  // namespace lab8
