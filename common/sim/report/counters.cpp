#include "sim/report/counters.h"

namespace sim {
namespace {

void add(Pattern& sum, const Pattern& later) {
    sum.strided += later.strided;
    sum.scattered += later.scattered;
    if (sum.stride == 0) {
        sum.stride = later.stride;
    }
}

void add(GlobalTraffic& sum, const GlobalTraffic& later) {
    sum.requests += later.requests;
    sum.sectors += later.sectors;
    sum.bytes += later.bytes;
    sum.isOfTiles = sum.isOfTiles || later.isOfTiles;
    add(sum.pattern, later.pattern);
}

void add(SharedTraffic& sum, const SharedTraffic& later) {
    sum.requests += later.requests;
    sum.conflicts += later.conflicts;
    sum.isOfTiles = sum.isOfTiles || later.isOfTiles;
    sum.worstWays = std::max(sum.worstWays, later.worstWays);
    add(sum.pattern, later.pattern);
}

}  // namespace

Counters& Counters::operator+=(const Counters& later) {
    add(globalLoads, later.globalLoads);
    add(globalStores, later.globalStores);
    add(sharedLoads, later.sharedLoads);
    add(sharedStores, later.sharedStores);
    instructions += later.instructions;
    branches += later.branches;
    divergentBranches += later.divergentBranches;
    barriers += later.barriers;
    globalAtomics += later.globalAtomics;
    sharedAtomics += later.sharedAtomics;
    globalAtomicReplays += later.globalAtomicReplays;
    sharedAtomicReplays += later.sharedAtomicReplays;
    flops += later.flops;
    doubleInstructions += later.doubleInstructions;
    idleLanes += later.idleLanes;
    firstLaneBranches += later.firstLaneBranches;
    return *this;
}

std::array<std::pair<std::string_view, std::uint64_t>, 19> Counters::named() const {
    return {{
        {"global_load_requests", globalLoads.requests},
        {"global_load_sectors", globalLoads.sectors},
        {"global_load_bytes", globalLoads.bytes},
        {"global_store_requests", globalStores.requests},
        {"global_store_sectors", globalStores.sectors},
        {"global_store_bytes", globalStores.bytes},
        {"shared_load_requests", sharedLoads.requests},
        {"shared_load_conflicts", sharedLoads.conflicts},
        {"shared_store_requests", sharedStores.requests},
        {"shared_store_conflicts", sharedStores.conflicts},
        {"instructions", instructions},
        {"branches", branches},
        {"divergent_branches", divergentBranches},
        {"barriers", barriers},
        {"global_atomics", globalAtomics},
        {"shared_atomics", sharedAtomics},
        {"global_atomic_replays", globalAtomicReplays},
        {"shared_atomic_replays", sharedAtomicReplays},
        {"flops", flops},
    }};
}

}  // namespace sim
