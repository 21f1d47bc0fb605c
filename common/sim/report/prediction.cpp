#include "sim/report/prediction.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "sim/report/text.h"

namespace sim {
namespace {

// In the order of Prediction::Unit.
constexpr std::array<const char*, Prediction::kUnitCount> kUnitPhrases{
    "the rate at which instructions issue",
    "the float units",
    "the double units",
    "the integer units",
    "the special function units",
    "the tensor cores",
    "shared memory bandwidth",
    "the constant cache",
    "L1 bandwidth",
    "L2 bandwidth",
    "DRAM bandwidth",
    "atomics on one address",
    "the rate at which blocks start",
    "the link to the host's memory"};

// kUnitCount if there is none.
std::size_t unitNamed(const std::string& name) {
    const auto& names = Prediction::kUnitNames;
    return std::find(names.begin(), names.end(), name) - names.begin();
}

void addWhatIfs(std::vector<Prediction::WhatIf>& all, const std::vector<Prediction::WhatIf>& more) {
    for (const Prediction::WhatIf& added : more) {
        const auto same = std::find_if(all.begin(), all.end(), [&added](const auto& each) {
            return each.kind == added.kind && each.where == added.where &&
                   each.isStore == added.isStore;
        });
        if (same == all.end()) {
            all.push_back(added);
        } else {
            same->microseconds += added.microseconds;
        }
    }
    sortBySaving(all);
}

std::vector<std::string> linesByShare(const std::map<SourceLine, double>& shares) {
    std::vector<std::pair<SourceLine, double>> sorted(shares.begin(), shares.end());
    std::sort(sorted.begin(), sorted.end(), [](const auto& a, const auto& b) {
        return std::tie(b.second, a.first) < std::tie(a.second, b.first);
    });
    std::vector<std::string> lines;
    lines.reserve(sorted.size());
    for (const auto& [line, share] : sorted) {
        lines.push_back(placed(line).real("share", share).str());
    }
    return lines;
}

}  // namespace

Prediction& Prediction::operator+=(const Prediction& later) {
    const bool isEitherSampled = isSampled || later.isSampled;
    if (!unavailable.empty() || !later.unavailable.empty()) {
        unavailable = unavailable.empty() ? later.unavailable : unavailable;
        isSampled = isEitherSampled;
        return *this;
    }
    // The sum starts as a copy of the one with the longest launch, which gives what cannot be
    // added.
    const bool isLaterLonger = later.longestMicroseconds > longestMicroseconds;
    const Prediction other = isLaterLonger ? std::exchange(*this, later) : later;
    const double weight = other.microseconds / (microseconds + other.microseconds);
    const auto blend = [weight](double& own, double others) { own += weight * (others - own); };

    isSampled = isEitherSampled;
    launches += other.launches;
    microseconds += other.microseconds;
    warmMicroseconds += other.warmMicroseconds;
    flops += other.flops;
    bytes = {bytes.shared + other.bytes.shared, bytes.l1 + other.bytes.l1,
             bytes.l2 + other.bytes.l2, bytes.dramRead + other.bytes.dramRead,
             bytes.dramWrite + other.bytes.dramWrite};
    blend(achievedOccupancy, other.achievedOccupancy);
    blend(l1HitRate, other.l1HitRate);
    blend(l2HitRate, other.l2HitRate);
    for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
        blend(busy[unit], other.busy[unit]);
    }
    for (auto& [line, share] : lineShares) {
        share *= 1 - weight;
    }
    for (const auto& [line, share] : other.lineShares) {
        lineShares[line] += weight * share;
    }
    addWhatIfs(whatIfs, other.whatIfs);
    return *this;
}

JsonObject Prediction::json() const {
    JsonObject object;
    object.text("gpu", gpu);
    if (!unavailable.empty()) {
        return object.flag("sampled", isSampled).text("unavailable", unavailable);
    }
    JsonObject units;
    for (std::size_t unit = 0; unit < kUnitCount; ++unit) {
        units.real(kUnitNames[unit], busy[unit]);
    }
    const auto whole = [](double count) { return static_cast<std::uint64_t>(std::round(count)); };
    JsonObject levels;
    levels.number("shared", whole(bytes.shared)).number("l1", whole(bytes.l1));
    levels.number("l2", whole(bytes.l2)).number("dram_read", whole(bytes.dramRead));
    levels.number("dram_write", whole(bytes.dramWrite));
    std::vector<std::string> savings;
    for (const WhatIf& whatIf : whatIfs) {
        JsonObject saving = placed(whatIf.where);
        saving.text("kind", whatIf.kind).real("microseconds", whatIf.microseconds);
        savings.push_back(
            saving.number("detail", whatIf.detail).flag("store", whatIf.isStore).str());
    }
    return object.real("microseconds", microseconds)
        .text("bound", bound)
        .number("registers", registers)
        .real("occupancy", occupancy)
        .flag("sampled", isSampled)
        .real("warm_microseconds", warmMicroseconds)
        .number("launches", launches)
        .real("achieved_occupancy", achievedOccupancy)
        .text("occupancy_limit", occupancyLimit)
        .number("blocks_per_sm", blocksPerSm)
        .real("waves", waves)
        .number("spill_store_bytes", spillStoreBytes)
        .number("spill_load_bytes", spillLoadBytes)
        .object("units", units)
        .real("l1_hit_rate", l1HitRate)
        .real("l2_hit_rate", l2HitRate)
        .number("flops", whole(flops))
        .object("bytes", levels)
        .array("lines", linesByShare(lineShares))
        .array("what_ifs", savings);
}

std::string Prediction::headline() const {
    const std::string text = concat(durationText(microseconds), ", limited by ", boundText(bound));
    const std::size_t unit = unitNamed(bound);
    return unit == kUnitCount ? text : concat(text, " (", std::lround(100 * busy[unit]), "% busy)");
}

void sortBySaving(std::vector<Prediction::WhatIf>& whatIfs) {
    std::sort(whatIfs.begin(), whatIfs.end(), [](const auto& a, const auto& b) {
        return std::tie(b.microseconds, a.kind, a.where, a.isStore) <
               std::tie(a.microseconds, b.kind, b.where, b.isStore);
    });
}

std::string boundText(const std::string& bound) {
    if (const std::size_t unit = unitNamed(bound); unit < Prediction::kUnitCount) {
        return kUnitPhrases[unit];
    }
    return bound == "launch"       ? "the overhead of a launch"
           : bound == "few_blocks" ? "having too few blocks to use all the SMs"
                                   : "latency that the resident warps cannot hide";
}

std::string durationText(double microseconds) {
    constexpr double kRoundsToAThousand = 999.5;
    const char* unit = "us";
    double value = microseconds;
    for (const char* larger : {"ms", "s"}) {
        if (value >= kRoundsToAThousand) {
            value /= 1000;
            unit = larger;
        }
    }
    // Digits are put together here, since printf would follow the program's locale.
    const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    std::string digits = concat(std::llround(value * std::pow(10, decimals)));
    if (decimals > 0) {
        digits.insert(0, std::max(0, decimals + 1 - static_cast<int>(digits.size())), '0');
        digits.insert(digits.size() - decimals, ".");
    }
    return concat(digits, " ", unit);
}

}  // namespace sim
