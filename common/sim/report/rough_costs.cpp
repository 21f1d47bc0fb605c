#include "sim/report/rough_costs.h"

#include <algorithm>

namespace sim {
namespace {

// An SM issues four instructions a cycle. In a cycle it also serves one wavefront of shared memory,
// and gets about one sector from L2, so those two cost 1.
constexpr double kInstructionPrice = 0.25;
// Most GPUs do two lanes of double arithmetic a cycle, though those made for data centres do more.
constexpr double kDoublePrice = 16;
// A lane's, in L2, whose atomic units all the SMs share.
constexpr double kGlobalAtomicPrice = 4;
constexpr double kLanes = 32;
// Below this many requests or branches, a line is too small to tell much from.
constexpr std::uint64_t kFew = 32;

double wastedSectors(const GlobalTraffic& traffic) {
    const bool isWasteful = traffic.requests >= kFew && traffic.sectors >= 4 * traffic.requests &&
                            2 * traffic.bytes <= traffic.sectors * kSectorBytes;
    return isWasteful ? traffic.sectors - 1.0 * traffic.bytes / kSectorBytes : 0;
}

double wastedWavefronts(const SharedTraffic& traffic) {
    return traffic.requests >= kFew ? traffic.conflicts : 0;
}

// The line of the user's that has the most of a counter.
SourceLine lineWithMost(const Profile& kernel, std::uint64_t Counters::* counter) {
    SourceLine found;
    std::uint64_t most = 0;
    for (const auto& [line, counters] : kernel.lines) {
        if (line.isUsers() && counters.*counter > most) {
            found = line;
            most = counters.*counter;
        }
    }
    return found;
}

}  // namespace

double roughCost(const Counters& counters) {
    const std::uint64_t sectors = counters.globalLoads.sectors + counters.globalStores.sectors;
    const std::uint64_t wavefronts = counters.sharedLoads.requests +
                                     counters.sharedLoads.conflicts +
                                     counters.sharedStores.requests +
                                     counters.sharedStores.conflicts + counters.sharedAtomicReplays;
    return kInstructionPrice * counters.instructions + kDoublePrice * counters.doubleInstructions +
           kGlobalAtomicPrice * counters.globalAtomics + sectors + wavefronts;
}

std::vector<Prediction::WhatIf> roughWhatIfs(const Profile& kernel) {
    std::vector<Prediction::WhatIf> all;
    for (const auto& [line, counters] : kernel.lines) {
        all.push_back({"stride", line, wastedSectors(counters.globalLoads)});
        all.push_back({"stride", line, wastedSectors(counters.globalStores), 0, true});
        all.push_back({"bank_conflicts", line, wastedWavefronts(counters.sharedLoads)});
        all.push_back({"bank_conflicts", line, wastedWavefronts(counters.sharedStores), 0, true});
        // Counters show that an address is contended only where the lanes of one warp meet at it.
        if (counters.globalAtomics >= kFew * kFew && counters.globalAtomicReplays > 0) {
            all.push_back({"global_atomics", line, kGlobalAtomicPrice * counters.globalAtomics});
        }
        if (counters.sharedAtomics >= kFew * kFew) {
            all.push_back({"shared_atomics", line, 1.0 * counters.sharedAtomicReplays});
        }
    }
    const Counters total = kernel.total();
    if (total.divergentBranches >= kFew) {
        all.push_back({"divergence", lineWithMost(kernel, &Counters::divergentBranches),
                       kInstructionPrice * total.idleLanes / kLanes});
    }
    if (total.doubleInstructions >= kFew) {
        all.push_back({"doubles", lineWithMost(kernel, &Counters::doubleInstructions),
                       kDoublePrice * total.doubleInstructions});
    }
    return all;
}

}  // namespace sim
