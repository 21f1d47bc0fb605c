// The log of one launch, from which `make show` draws. docs/maintainer/trace.md describes its JSON.
//
// The log is a list of events. To keep it small, an event holds only its first lane's
// offset and the number of a pattern, which has the other lanes' distances from that. All the loads
// of a[i] in a vector add share the pattern 0, 4, 8, ..., 124, which is stored once.
//
// Block 0, and the first block to make each mistake, keep all their events. Other blocks keep only
// their accesses to global memory. Every table has a limit, past which the log is marked as cut.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "sim/exec/launch.h"
#include "sim/report/json.h"

namespace sim {

struct Frame;

// One event: a load, store, atomic or exchange of one warp, or a barrier that a whole block passed.
struct TraceEvent {
    enum Type : std::uint8_t {
        kLoad,  // The first three are in the order of Access::Kind.
        kStore,
        kAtomic,
        kCopy,  // the store of a cp.async
        kBarrier,
        kWarpBarrier,
        kShuffle,
    };

    // For each lane, an offset from `first` or the lane that it shuffles from. Most events share
    // theirs with many others.
    using Pattern = std::array<std::int64_t, kWarpSize>;
    static constexpr std::int64_t kIdle = INT64_MIN;

    Type type = kLoad;
    unsigned warp = 0;
    std::uint32_t site = 0;
    std::uint32_t size = 0;  // bytes a lane
    std::int64_t first = 0;  // the first active lane's offset into the region
    bool isPart = false;     // of a request that touches several regions
    bool isGlobal = false;
    int region = -1;
    int pattern = -1;
    int origin = -1;  // of an access or a barrier, from LaunchLog::originOf
};

class LaunchLog {
public:
    explicit LaunchLog(const Launch& launch) : launch_(launch) {}

    bool isStopped = false;  // by a fault, before its end

    // A number for an instruction together with the calls that led to it, which tells apart the
    // accesses of one line. `frame` is null where the calls do not matter.
    int originOf(const Instruction& instruction, const Frame* frame);

    // `region` is null for what touches no memory.
    void add(std::uint64_t block, TraceEvent event, const TraceEvent::Pattern& pattern,
             const Region* region = nullptr, unsigned elementBytes = 0);
    // The first block to make a mistake is kept whole, as block 0 is. Of any other, only the
    // accesses to global memory are.
    void blame(std::uint64_t block, const Finding& finding);
    void close(std::uint64_t block);

    // Closes every block, and adds the log's members.
    void write(JsonObject& object);

private:
    struct BlockLog {
        std::vector<TraceEvent> events;
        std::size_t globalCount = 0;
        bool isGlobalCut = false;
        bool isRestCut = false;
        bool isBlamed = false;
    };
    struct RegionEntry {
        int number = 0;
        JsonObject json;
        unsigned elementBytes = 0;
    };

    // These return the number of a region or pattern in its table, or -1 when the table is full.
    int numberOf(const Region& region, unsigned elementBytes);
    int numberOf(const TraceEvent::Pattern& pattern);

    const Launch& launch_;
    std::map<std::uint64_t, BlockLog> open_;
    std::map<std::uint64_t, BlockLog> closed_;
    std::vector<std::string> wholeBlocks_;
    std::size_t globalCount_ = 0;
    bool isGlobalCut_ = false;
    std::set<std::tuple<Kind, Severity, SourceLine>> mistakes_;
    std::map<std::pair<Space, std::uint64_t>, RegionEntry> regions_;
    std::map<TraceEvent::Pattern, int> patterns_;
    std::map<std::vector<const Instruction*>, int> originNumbers_;
    std::vector<std::string> origins_;
    std::function<bool(const Instruction&)> dependsOnData_;
};

}  // namespace sim
