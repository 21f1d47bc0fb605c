// What the timing model says of a launch. docs/maintainer/prediction.md explains each field.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/report/json.h"
#include "sim/report/source.h"

namespace sim {

// It covers one launch, or is the sum of all the launches of one kernel.
struct Prediction {
    // The parts of a GPU that can be the bottleneck.
    enum Unit : std::uint8_t {
        kIssue,
        kFp32,
        kFp64,
        kInteger,
        kSpecial,
        kTensor,
        kShared,
        kConstant,
        kL1,
        kL2,
        kDram,
        kAtomics,
        kBlocks,
        kHostLink,
        kUnitCount,
    };
    static constexpr std::array<const char*, kUnitCount> kUnitNames{
        "issue",    "fp32", "fp64", "integer", "special", "tensor", "shared",
        "constant", "l1",   "l2",   "dram",    "atomics", "blocks", "host_link"};

    // The time that would be saved without one cost.
    struct WhatIf {
        std::string kind;  // such as "stride"
        SourceLine where;
        double microseconds = 0;
        std::uint64_t detail = 0;
        bool isStore = false;
    };

    struct Bytes {
        double shared = 0;
        double l1 = 0;
        double l2 = 0;
        double dramRead = 0;
        double dramWrite = 0;
    };

    std::string gpu;
    bool isSampled = false;
    std::string unavailable;  // why there is no prediction; then nothing below is filled in

    std::uint64_t launches = 1;
    double microseconds = 0;      // from a cold L2
    double warmMicroseconds = 0;  // with what earlier launches left there
    double longestMicroseconds = 0;
    std::string bound;  // the name of a unit, "latency", "few_blocks" or "launch"

    std::uint32_t registers = 0;
    std::uint32_t spillStoreBytes = 0;
    std::uint32_t spillLoadBytes = 0;
    double occupancy = 0;
    double achievedOccupancy = 0;
    std::string occupancyLimit;  // "warps", "registers", "shared" or "blocks"
    std::uint32_t blocksPerSm = 0;
    double waves = 0;

    std::array<double, kUnitCount> busy{};  // each unit's share of the time
    double l1HitRate = 0;
    double l2HitRate = 0;
    Bytes bytes;
    double flops = 0;
    std::map<SourceLine, double> lineShares;
    std::vector<WhatIf> whatIfs;  // the largest saving first

    Prediction& operator+=(const Prediction& later);

    [[nodiscard]] JsonObject json() const;
    // "55.6 us, limited by DRAM bandwidth (83% busy)"
    [[nodiscard]] std::string headline() const;
};

// The largest first.
void sortBySaving(std::vector<Prediction::WhatIf>& whatIfs);

// "DRAM bandwidth", for "dram". It follows "limited by".
std::string boundText(const std::string& bound);

// To three figures, in us, ms or s.
std::string durationText(double microseconds);

}  // namespace sim
