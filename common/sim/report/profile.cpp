#include "sim/report/profile.h"

#include "sim/report/text.h"

namespace sim {
namespace {

constexpr std::int64_t kWidestAccess = 16;
// Below this many requests, branches or atomics, a line is too small to matter.
constexpr std::uint64_t kFew = 32;

std::uint64_t roundedRatio(std::uint64_t a, std::uint64_t b) {
    return (a + b / 2) / b;
}

std::string adviseGlobal(const GlobalTraffic& line, const Counters& total, bool isLoad) {
    const std::uint64_t allSectors = total.globalLoads.sectors + total.globalStores.sectors;
    if (line.isOfTiles || line.requests < kFew || line.sectors < 4 * line.requests ||
        line.pattern.stride == 0 || 2 * line.bytes > line.sectors * kSectorBytes ||
        10 * line.sectors < allSectors) {
        return "";
    }
    return concat(
        "uses ", roundedRatio(line.bytes, line.sectors), " of every 32 bytes that it ",
        isLoad ? "fetches" : "stores", ": neighbouring threads ", isLoad ? "read" : "write",
        " addresses ", line.pattern.stride, " bytes apart",
        line.pattern.stride > static_cast<std::int64_t>(kSectorBytes)
            ? ", as if each had a row of its own"
            : "",
        ". Let threadIdx.x run along the array",
        line.pattern.stride <= kWidestAccess
            ? ", and move a type such as float2 with one vectorised access, not a field at a time."
            : ".");
}

std::string adviseShared(const SharedTraffic& line, const Counters& total, bool isLoad) {
    const std::uint64_t allRequests = total.sharedLoads.requests + total.sharedStores.requests;
    if (line.requests < kFew || 2 * line.conflicts < line.requests ||
        5 * line.conflicts < allRequests) {
        return "";
    }
    const bool isVowel = line.worstWays == 8 || line.worstWays == 11 || line.worstWays == 18;
    return concat(isVowel ? "has an " : "has a ", line.worstWays,
                  "-way bank conflict in its shared ", isLoad ? "loads" : "stores",
                  ": threads use addresses ", line.pattern.stride,
                  " bytes apart, which share a bank. ",
                  line.isOfTiles ? "Pad each row of the tile by 8 elements and at least 16 bytes, "
                                   "which keeps the rows aligned, or swizzle it."
                                 : "Pad each row by one element, or let neighbouring threads use "
                                   "neighbouring elements.");
}

std::string adviseBranches(const Counters& line, const Counters& total) {
    if (line.divergentBranches < kFew || 25 * line.divergentBranches < total.instructions) {
        return "";
    }
    return concat("has warp divergence in ", line.divergentBranches, " of its ", line.branches,
                  " branches, so that lanes sit idle. Give the work to consecutive threads.");
}

std::string adviseAtomics(const Counters& line, std::uint64_t threads) {
    if (line.globalAtomics < kFew * kFew || 2 * line.globalAtomics < threads) {
        return "";
    }
    return concat("makes ", line.globalAtomics,
                  " atomic updates of global memory, and those of one address "
                  "go one at a time. Combine values within the block first.");
}

}  // namespace

Profile& Profile::operator+=(const Profile& later) {
    kernel = later.kernel;
    instance = later.instance;
    registers = later.registers;
    whyNoRegisters = later.whyNoRegisters;
    launches += later.launches;
    threads += later.threads;
    blocks += later.blocks;
    grid = later.grid;
    block = later.block;
    effort.addAfter(later.effort);
    widensFloats = later.widensFloats;
    isLibrary = later.isLibrary;
    callLine = callLine > 0 ? callLine : later.callLine;
    if (prediction && later.prediction) {
        *prediction += *later.prediction;
    } else {
        prediction = later.prediction;
    }
    for (const auto& [line, counters] : later.lines) {
        lines[line] += counters;
    }
    return *this;
}

Counters Profile::total() const {
    Counters sum;
    for (const auto& [line, counters] : lines) {
        sum += counters;
    }
    return sum;
}

std::vector<Profile::Advice> Profile::advice() const {
    const Counters sum = total();
    std::vector<Advice> all;
    for (const auto& [line, counters] : lines) {
        if (!line.isUsers()) {
            continue;
        }
        for (const std::string& text :
             {adviseGlobal(counters.globalLoads, sum, true),
              adviseGlobal(counters.globalStores, sum, false),
              adviseShared(counters.sharedLoads, sum, true),
              adviseShared(counters.sharedStores, sum, false), adviseBranches(counters, sum),
              adviseAtomics(counters, threads)}) {
            if (!text.empty()) {
                all.push_back({line, concat("Line ", line.line, " ", text)});
            }
        }
    }
    return all;
}

}  // namespace sim
