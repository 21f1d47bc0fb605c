// Joins sample/sampler.h to the runtime. All of this does nothing unless the run is sampled.
#pragma once

#include <chrono>

#include "sim/cudart/runtime.h"
#include "sim/sample/sampler.h"

namespace sim {

// While it lives, the launch is cut down to its sample.
class SampledLaunch {
public:
    // `isKnown` says that the timing model has seen enough of this very launch.
    SampledLaunch(Runtime& runtime, Launch& launch, const Operation& operation, bool isKnown);
    SampledLaunch(const SampledLaunch&) = delete;
    SampledLaunch& operator=(const SampledLaunch&) = delete;
    ~SampledLaunch();

    [[nodiscard]] bool isSkipped() const { return sample_.isSkipped; }
    // With the checks, or as a rehearsal if it has to be.
    Results run(const Checks::Wrap& wrap);
    // What a rehearsal has met, and has kept from the program.
    [[nodiscard]] Fault fault() const { return fault_; }
    [[nodiscard]] bool readsGuesses() const { return isSteered_ && !sample_.taintedInputs.empty(); }
    // Notes in the results how many blocks ran, and takes out the findings that sampling may have
    // caused.
    void conclude(Results& results);

private:
    void describe(std::uint64_t blocks, bool hasCutBlock) const;

    Runtime& runtime_;
    Launch& launch_;
    const Operation& operation_;
    std::optional<Launch> original_;
    Sampler::Sample sample_;
    bool isSteered_ = false;  // by values that sampling has spoiled
    bool isRehearsed_ = false;
    Fault fault_ = Fault::kNone;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// With an empty source, it is a fill.
void noteSampledCopy(Runtime& runtime, const Rectangle& destination, const Rectangle& source);
// A library's routine has all its operands checked, and passes on the taint of what it reads. Its
// arithmetic is left out once the run's routines have had many elements. A single tainted element
// is a scalar or a pointer, which steers it: then the first of these says that it must stop.
[[nodiscard]] bool admitsSampledOperand(Runtime& runtime, const Allocation& buffer,
                                        std::uint64_t elements, bool reads);
[[nodiscard]] bool admitsSampledArithmetic(Runtime& runtime);
void noteSampledRoutine(Runtime& runtime, const std::vector<const Allocation*>& read,
                        const std::vector<const Allocation*>& written, bool givesHostResult);

}  // namespace sim
