#include "sim/cudart/sampling.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <thread>
#include <utility>

#include "sim/cudart/predicting.h"
#include "sim/cudart/progress.h"
#include "sim/report/channel.h"
#include "sim/report/environment.h"
#include "sim/report/text.h"
#include "sim/timing/record/probes.h"

namespace sim {
namespace {

using SteadyClock = std::chrono::steady_clock;

// A misled host may wait for ever, or spend an hour on comparing the values with its own.
constexpr std::chrono::seconds kPatienceWithMisledHost{10};

struct SampledRun {
    Sampler sampler;
    std::set<std::string> said{};
    std::set<const Program*> kernels{};
    SteadyClock::time_point endsAt{};  // once the host is misled
    std::uint64_t routineElements = 0;
    bool isRoutineSkipped = false;  // the present one
};

// Null unless the run is sampled. Of the grader's runs only those that predict a time can be,
// whatever its environment holds.
SampledRun* sampledRun(const Runtime& runtime) {
    static SampledRun* const kRun = [&runtime]() -> SampledRun* {
        const std::string seed = environment(channel::kSampleVariable);
        return seed.empty() || (runtime.reporter.isSilent() && predictedGpu() == nullptr)
                   ? nullptr
                   : new SampledRun{Sampler(std::strtoull(seed.c_str(), nullptr, 10))};
    }();
    return kRun;
}

void endWhenOverdue(Runtime& runtime, const SampledRun& run) {
    std::unique_lock lock(runtime.mutex);
    for (auto end = run.endsAt; SteadyClock::now() < end; end = run.endsAt) {
        lock.unlock();
        std::this_thread::sleep_until(end);
        lock.lock();
    }
    std::fflush(stdout);
    const std::string note = concat(
        "The sampled run ends here: the host has spent ", kPatienceWithMisledHost.count(),
        " s on values that are not the real ones, and has come to no new kernel. Whatever follows "
        "is not checked.\n");
    std::fputs(note.c_str(), stderr);
    runtime.finish();
    runtime.reporter.close();
    _exit(0);
}

void noteIfMisled(Runtime& runtime, SampledRun& run) {
    if (run.sampler.isHostMisled() && !runtime.reporter.isHostMisled()) {
        runtime.reporter.noteMisledHost();
        run.endsAt = SteadyClock::now() + kPatienceWithMisledHost;
        std::thread(endWhenOverdue, std::ref(runtime), std::cref(run)).detach();
    }
}

}  // namespace

SampledLaunch::SampledLaunch(Runtime& runtime, Launch& launch, const Operation& operation,
                             bool isKnown)
    : runtime_(runtime), launch_(launch), operation_(operation) {
    SampledRun* run = sampledRun(runtime);
    if (run == nullptr) {
        return;
    }
    original_ = launch;
    if (predictedGpu() == nullptr) {
        run->sampler.prepare(launch, operation.stream, sample_);
        return;
    }
    isSteered_ =
        run->sampler.prepareForTiming(launch, timing::probeBlocks(launch.grid), isKnown, sample_);
    isRehearsed_ = isSteered_ || environment(channel::kUncheckedVariable) == "1";
}

Results SampledLaunch::run(const Checks::Wrap& wrap) {
    constexpr int kMostTries = 8;
    if (!isRehearsed_) {
        return runtime_.checks.run(launch_, operation_, wrap);
    }
    Guesses guesses(isSteered_ ? sample_.taintedInputs : std::set<std::uint32_t>());
    launch_.workers = guesses.areNeeded() ? 1 : launch_.workers;
    launch_.makeObserver = [&](Block& block) {
        return wrap(block, makeRehearsalObserver(block, guesses));
    };
    Results results = sim::run(launch_);
    if (!isSteered_) {
        return results;
    }
    // A wrong value may have led a block astray. Other blocks may have more luck.
    for (int tries = 1; results.fault != Fault::kNone; ++tries) {
        fault_ = std::exchange(results.fault, Fault::kNone);
        if (tries < kMostTries && launch_.chooseBlocks && fault_ != Fault::kTimeout) {
            Results later = sim::run(launch_);
            results.append(later);
        }
    }
    results.findings = {};
    results.printedErrors.clear();
    return results;
}

// A graph launches the same one again.
SampledLaunch::~SampledLaunch() {
    if (original_) {
        launch_ = std::move(*original_);
    }
}

void SampledLaunch::conclude(Results& results) {
    if (!original_) {
        return;
    }
    SampledRun& run = *sampledRun(runtime_);
    const std::uint64_t blocks = run.sampler.conclude(launch_, results, sample_);
    if (sample_.mayLackValues) {
        results.findings.erase(Kind::kUninitializedRead);
    }
    if (sample_.isTainted) {
        results.sampledBlocks = blocks;
    }
    if (sample_.isTainted || isRehearsed_) {
        for (const Allocation* buffer : sample_.written) {
            if (!buffer->isFreed) {
                runtime_.checks.countAsWritten(*buffer);
            }
        }
        runtime_.reporter.noteSampling();
        describe(blocks, results.hasCutBlock);
    }
    if (run.kernels.insert(original_->program).second) {
        run.endsAt = SteadyClock::now() + kPatienceWithMisledHost;
    } else if (!sample_.isSkipped) {
        run.endsAt += SteadyClock::now() - start_;
    }
    noteIfMisled(runtime_, run);
}

// Each kind of remark is made once for a kernel.
void SampledLaunch::describe(std::uint64_t blocks, bool hasCutBlock) const {
    const auto say = [this](const char* kind, const std::string& text) {
        if (!runtime_.reporter.isSilent() &&
            sampledRun(runtime_)->said.insert(kind + operation_.name).second) {
            std::fputs(concat("Sampling ", operation_.name, ": ", text, ".\n").c_str(), stderr);
        }
    };
    const std::uint64_t all = launch_.grid.count();
    if (sample_.isSkipped) {
        say("launches ", "launches that repeat earlier ones are skipped");
        return;
    }
    if (blocks < all) {
        const std::chrono::duration<double> time = SteadyClock::now() - start_;
        const std::string whole = roughDuration(time.count() / blocks * all);
        const bool isTypical = !hasCutBlock && sample_.cutSites.empty();
        say("blocks ", concat("ran ", blocks, " of ", all, " blocks",
                              isTypical ? "; all would take about " + whole : ""));
    }
    if (isSteered_) {
        say("rehearsal ", "values from skipped work steer it, so it is timed and not checked");
    } else if (!sample_.cutSites.empty()) {
        constexpr std::size_t kMostNamed = 4;
        std::string lines;
        std::size_t count = 0;
        for (const std::uint32_t site : sample_.cutSites) {
            if (launch_.program->isUsersSite[site] && ++count <= kMostNamed) {
                lines += (count == 1 ? ", at " : ", ") + launch_.program->sites[site].brief();
            }
        }
        say("cuts ", concat("what values from skipped work decide is not run, and so not checked",
                            lines, count > kMostNamed ? " and elsewhere" : ""));
    } else if (hasCutBlock) {
        say("loops ", "long loops are cut short");
    }
}

void noteSampledCopy(Runtime& runtime, const Rectangle& destination, const Rectangle& source) {
    SampledRun* run = sampledRun(runtime);
    if (run == nullptr) {
        return;
    }
    run->sampler.onCopy(destination, source);
    if (destination.allocation != nullptr && run->sampler.isTainted(*destination.allocation)) {
        runtime.checks.countAsWritten(*destination.allocation);
    }
    noteIfMisled(runtime, *run);
}

bool admitsSampledOperand(Runtime& runtime, const Allocation& buffer, std::uint64_t elements,
                          bool reads) {
    SampledRun* run = sampledRun(runtime);
    if (run == nullptr) {
        return true;
    }
    run->routineElements += elements;
    if (elements > 1 || !reads || !run->sampler.isTainted(buffer)) {
        return true;
    }
    std::vector<const Allocation*> all;
    runtime.memory.forEachLive([&all](const Allocation& each) { all.push_back(&each); });
    noteSampledRoutine(runtime, {&buffer}, all, true);
    return false;
}

bool admitsSampledArithmetic(Runtime& runtime) {
    // Enough for one multiply of 1,600 cubed, which takes under a second.
    constexpr std::uint64_t kMostElements = 8'000'000;
    SampledRun* run = sampledRun(runtime);
    if (run == nullptr || run->routineElements <= kMostElements) {
        return true;
    }
    if (run->said.insert("routines").second) {
        std::fputs(
            "Sampling: from here on, a library's routines only have their operands checked.\n",
            stderr);
    }
    runtime.reporter.noteSampling();
    run->isRoutineSkipped = true;
    return false;
}

void noteSampledRoutine(Runtime& runtime, const std::vector<const Allocation*>& read,
                        const std::vector<const Allocation*>& written, bool givesHostResult) {
    SampledRun* run = sampledRun(runtime);
    if (run == nullptr) {
        return;
    }
    const bool isTainted = std::exchange(run->isRoutineSkipped, false) ||
                           std::any_of(read.begin(), read.end(), [run](const Allocation* buffer) {
                               return run->sampler.isTainted(*buffer);
                           });
    if (isTainted && givesHostResult) {
        run->sampler.misleadHost();
    }
    for (const Allocation* buffer : written) {
        if (isTainted || run->sampler.isHostMisled()) {
            run->sampler.taint(*buffer);
            runtime.checks.countAsWritten(*buffer);
        }
    }
    noteIfMisled(runtime, *run);
}

}  // namespace sim
