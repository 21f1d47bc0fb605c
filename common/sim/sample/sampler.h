// simrun --sample: runs a part of a program that is sized for a GPU, and finds no fault that comes
// from leaving out the rest.
//
// ration.h says how much runs, and block_choice.h which blocks. Every buffer that the rest could
// have written (points_to.h) is then *tainted*: it counts as written, and its values as unknown.
// Later launches run without the instructions that such values would steer (taint.h), and taint
// what they write in turn. Copies pass it on, and a buffer that is filled anew is clean again.
//
// The host's code cannot be followed. Once it can see a tainted value it is *misled*, and all that
// it hands to the device is tainted, but for a kernel's arguments that it cannot have got from that
// value: those it had used before, and the addresses and dimensions of the kernel's buffers.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "sim/checks/rectangle.h"
#include "sim/sample/ration.h"
#include "sim/sample/rehearsal.h"
#include "sim/sample/taint.h"

namespace sim {

class Sampler {
public:
    // What became of one launch.
    struct Sample {
        std::optional<BlockRation> ration;  // none if it runs whole, or not at all
        bool isSkipped = false;
        bool isTainted = false;
        // Memory and registers may lack values that the whole launch would have given them.
        bool mayLackValues = false;
        std::set<std::uint32_t> cutSites;
        std::vector<const Allocation*> written;
        LaunchRation* launches = nullptr;
        // These are for a run that predicts times.
        std::optional<TimingRation> timingRation;  // in place of `ration`
        std::set<std::uint32_t> taintedInputs;     // by Allocation::id
    };

    explicit Sampler(std::uint64_t seed) : seed_(seed) {}

    // Changes the launch's program and blocks. The sample must stay where it is until it has run.
    void prepare(Launch& launch, std::uint32_t stream, Sample& sample);
    // The same if its time is to be predicted, which rehearsal.h describes. It is skipped only if
    // `isKnown`. Returns whether it has to be rehearsed.
    bool prepareForTiming(Launch& launch, std::vector<std::uint64_t> probes, bool isKnown,
                          Sample& sample);
    // Returns how many blocks ran.
    std::uint64_t conclude(const Launch& launch, const Results& results, Sample& sample);

    // With an empty source, it is a fill.
    void onCopy(const Rectangle& destination, const Rectangle& source);
    void taint(const Allocation& buffer);
    void misleadHost() { isHostMisled_ = true; }

    [[nodiscard]] bool isTainted(const Allocation& buffer) const;
    [[nodiscard]] bool isHostMisled() const { return isHostMisled_; }

private:
    struct KnownKernel {
        explicit KnownKernel(const Program& program) : pointsTo(program) {}

        PointsTo pointsTo;
        LaunchRation launches;
        std::list<std::pair<Cuts, Program>> versions;  // The checks keep pointers into these.
    };

    KnownKernel& survey(Launch& launch, Sample& sample);
    Cuts findTaint(const Launch& launch, const KnownKernel& kernel, Sample& sample) const;
    void noteArguments(const Launch& launch);
    [[nodiscard]] bool isArgumentTainted(const Launch& launch,
                                         const std::vector<const Allocation*>& buffers,
                                         std::uint64_t offset, unsigned bytes) const;

    std::uint64_t seed_;
    std::map<const Program*, KnownKernel> kernels_;
    std::set<std::uint32_t> tainted_;  // by Allocation::id
    bool isHostMisled_ = false;
    std::set<std::uint32_t> earlierWords_;  // of the arguments from before that
};

}  // namespace sim
