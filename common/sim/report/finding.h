// What the simulator has to say about a program.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "sim/report/source.h"

namespace sim {

// In the order in which one launch's findings are shown: causes before their usual effects.
enum class Kind : std::uint8_t {
    kUnsupported,
    kCompileError,  // of a kernel that is built as the program runs
    kInvalidLaunch,
    kApiMisuse,
    kOutOfBounds,
    kMisaligned,
    kInputModified,
    kBarrierDivergence,
    kInvalidShuffle,
    kAliasing,
    kRace,
    kUninitializedRead,
    kBlockOrder,
    kTimeout,
    kCrash,
    kLeak,
};

enum class Severity : std::uint8_t { kError, kWarning };

const char* nameOf(Kind kind);
const char* nameOf(Severity severity);

// For the picture of a race.
struct RaceSide {
    std::string who;
    const char* verb = "";
    SourceLine where;
    std::uint64_t block = 0;
    std::optional<unsigned> thread{};  // when both sides are threads of one launch
};

struct Race {
    const char* reach = "";  // how far apart the sides are
    std::string place;
    std::uint64_t offset = 0;  // into the memory, in bytes
    std::array<RaceSide, 2> sides;
    bool lacksOnlyAcquire = false;
};

struct Finding {
    Kind kind = Kind::kCrash;
    Severity severity = Severity::kError;
    SourceLine where;
    std::string what;                   // what happened the first time, as whole sentences
    std::string advice;                 // one sentence on what to try
    std::optional<SourceLine> other{};  // the second of two lines that make the mistake together
    std::string memory{};               // the buffer or array concerned
    std::string kernel{};
    std::uint64_t count = 1;
    bool isOfAddress = false;  // an undefined value that goes into one
    std::optional<Race> race{};
    std::string instance{};  // of a CUDA kernel, as "reduce<256>"
    bool isOfFlag = false;   // an undefined value that a block waits on

    // `what`, and how often if more than once.
    [[nodiscard]] std::string whatHappened() const;
};

// Gathers one launch's findings, so that a mistake made by a million threads is one entry.
class FindingSet {
public:
    struct Key {
        Kind kind;
        std::uint32_t site;  // the source line, as the running program numbers them
        Severity severity = Severity::kError;
        // Tells apart findings of one line that are not found in a fixed order.
        std::uint8_t variety = 0;

        bool operator<(const Key& other) const {
            return std::tie(severity, kind, site, variety) <
                   std::tie(other.severity, other.kind, other.site, other.variety);
        }
    };

    // Calls `describe(Finding&)` only for the first of its key, as wording is slow.
    template <typename Describe>
    void add(const Key& key, std::uint64_t count, const Describe& describe) {
        Finding& finding = entry(key);
        if (finding.count == 0) {
            describe(finding);
        }
        finding.count += count;
    }

    // Moves in what happened after everything here.
    void append(FindingSet& later);
    void erase(Kind kind);

    [[nodiscard]] std::vector<Finding> list() const;
    [[nodiscard]] std::size_t size() const { return findings_.size(); }

private:
    Finding& entry(const Key& key);

    std::map<Key, Finding> findings_;
};

}  // namespace sim
