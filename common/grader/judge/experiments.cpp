#include "grader/judge/experiments.h"

#include <regex>
#include <set>

#include "sim/report/channel.h"

namespace grader {
namespace {

bool isOfSynchronisation(const Finding& finding) {
    return finding.isError && (finding.kind == "race" || finding.kind == "barrier-divergence");
}

bool hasOnlyFaultsOfSynchronisation(const Findings& findings) {
    return std::all_of(findings.begin(), findings.end(), [](const Finding& finding) {
        return !finding.isError || isOfSynchronisation(finding);
    });
}

std::vector<Case> casesAmong(const Failures& failures) {
    std::vector<Case> cases;
    for (const Verdict* failure : failures) {
        cases.push_back(failure->of);
    }
    return cases;
}

// Most experiments change nothing for the better, so the smallest case is tried by itself first.
bool allPass(const Trial& trial, const std::vector<Case>& cases, const char* experiment) {
    const auto pass = [&](const std::vector<Case>& some) {
        const std::vector<Verdict> results = trial.simulate(some, experiment);
        return std::all_of(results.begin(), results.end(),
                           [](const Verdict& each) { return each.state == Verdict::kPassed; });
    };
    return pass({cases.front()}) && pass({cases.begin() + 1, cases.end()});
}

// Swapping also repairs <<<1, n>>>, and a reduction that is right only for some sizes of block. So
// some kernel's grid must be what a block is, whole warps and the same in every case, while its
// block changes with the case as a grid does.
bool looksSwapped(const Trial& trial, const std::string& function) {
    std::map<std::size_t, std::set<std::size_t>> blockSizesByGrid;
    for (const Verdict& verdict : trial.verdicts) {
        for (const KernelSummary& kernel : verdict.simulation.kernels) {
            if (trial.lab.functionOf(verdict.of) == function && kernel.gridSize % 32 == 0 &&
                kernel.gridSize <= 1024) {
                blockSizesByGrid[kernel.gridSize].insert(kernel.blockSize);
            }
        }
    }
    // Two kernels of one grid may fairly have two sizes of block.
    return std::any_of(blockSizesByGrid.begin(), blockSizesByGrid.end(),
                       [](const auto& entry) { return entry.second.size() > 2; });
}

// Only then can it help to swap a block's sides, so no other submission pays for that experiment.
bool hasOblongBlock(const Verdict* failure) {
    static const std::regex oblong(R"(, dim3\((\d+), (?!\1\))\d+\)>>>$)");
    const std::vector<std::string>& launches = failure->simulation.launches;
    return std::any_of(launches.begin(), launches.end(),
                       [](const std::string& each) { return std::regex_search(each, oblong); });
}

std::optional<Cause> causeInBlockSides(const Trial& trial, const Failures& failures) {
    if (std::none_of(failures.begin(), failures.end(), hasOblongBlock)) {
        return std::nullopt;
    }
    if (allPass(trial, casesAmong(failures), sim::channel::kSwapBlockAxes)) {
        return Cause{"block-axes-swapped",
                     "The block's x and y are swapped: the other way round, every failing case "
                     "passes. In a dim3, x comes first. Let it be the side that threadIdx.x runs "
                     "along in the kernel."};
    }
    if (allPass(trial, casesAmong(failures), sim::channel::kSwapBothAxes)) {
        return Cause{"both-axes-swapped",
                     "x and y are swapped in both the grid and the block: the other way round, "
                     "every failing case passes. In a dim3, x comes first. Let each go with the "
                     "same side as in the kernel."};
    }
    return std::nullopt;
}

std::optional<Cause> causeInLaunch(const Trial& trial, const Failures& failures) {
    const std::vector<Case> cases = casesAmong(failures);
    if (looksSwapped(trial, trial.lab.functionOf(cases[0])) &&
        allPass(trial, cases, sim::channel::kSwapGridAndBlock)) {
        return Cause{"launch-swapped",
                     "The launch's arguments are swapped: the other way round, every failing case "
                     "passes. Write <<<blocks, threads>>>."};
    }
    // One more block repairs this too, though no division is at fault. So it is tried first.
    const auto isRefused = [](const Verdict* each) {
        return hasKind(each->findings, "invalid-launch");
    };
    if (std::all_of(failures.begin(), failures.end(), isRefused) &&
        allPass(trial, cases, sim::channel::kSkipEmptyLaunches)) {
        return Cause{"empty-launch",
                     "Here there is nothing to do: without the empty launch, every failing case "
                     "passes. Put an if around it."};
    }
    if (allPass(trial, cases, sim::channel::kOneMoreBlock)) {
        return Cause{"grid-too-small",
                     "The grid is too small: with one more block along each side, every failing "
                     "case passes. Check how the number of blocks is worked out: a division must "
                     "round up, as in (n - 1) / size + 1."};
    }
    if (allPass(trial, cases, sim::channel::kSwapGridAxes)) {
        return Cause{"grid-axes-swapped",
                     "The grid's x and y are swapped: the other way round, every failing case "
                     "passes. Let each go with the same side as in the kernel."};
    }
    return causeInBlockSides(trial, failures);
}

}  // namespace

void retryInStep(Trial& trial) {
    Failures racing;
    for (Verdict& verdict : trial.verdicts) {
        if (!verdict.output.values.empty() && !verdict.areValuesRight &&
            std::any_of(verdict.findings.begin(), verdict.findings.end(), isOfSynchronisation)) {
            racing.push_back(&verdict);
        }
    }
    const std::vector<Verdict> results = trial.simulate(casesAmong(racing), sim::channel::kInStep);
    for (std::size_t i = 0; i < results.size(); ++i) {
        Verdict& verdict = *racing[i];
        verdict.areValuesRight = results[i].areValuesRight;
        verdict.isRightOnlyInStep =
            results[i].areValuesRight && hasOnlyFaultsOfSynchronisation(results[i].findings);
        if (verdict.isRightOnlyInStep) {
            // What was read too early had not been written yet, which is no second mistake.
            const auto isEffect = [](const Finding& finding) {
                return finding.kind == "uninitialized-read";
            };
            Findings& findings = verdict.findings;
            findings.erase(std::remove_if(findings.begin(), findings.end(), isEffect),
                           findings.end());
        }
        if (verdict.areValuesRight) {
            verdict.isMostlyWritten = true;
        }
    }
}

std::optional<Cause> causeFromExperiments(const Trial& trial, const Failures& failures) {
    const auto isOf = [&failures](bool (*holds)(const Verdict&)) {
        return std::count_if(failures.begin(), failures.end(),
                             [holds](const Verdict* each) { return holds(*each); });
    };
    const auto all = static_cast<std::ptrdiff_t>(failures.size());
    if (trial.lab.api != Api::kCuda || isOf([](const Verdict& each) {
                                           return each.isShortcut || each.hasPassedLimit ||
                                                  hasKind(each.findings, "timeout") ||
                                                  hasKind(each.findings, "not-implemented") ||
                                                  hasKind(each.findings, "unsupported");
                                       }) > 0) {
        return std::nullopt;
    }
    if (isOf([](const Verdict& each) { return each.isRightOnlyInStep; }) > 0 &&
        isOf([](const Verdict& each) {
            return each.isRightOnlyInStep ||
                   (each.areValuesRight && hasOnlyFaultsOfSynchronisation(each.findings));
        }) == all) {
        return Cause{"synchronisation",
                     "When the threads of each block run in step, the values of every case are "
                     "right. So the arithmetic is sound, and the fault is synchronisation alone."};
    }
    if (isOf([](const Verdict& each) { return each.of.call == Call::kAgain; }) == all) {
        std::vector<Case> firstCalls = casesAmong(failures);
        for (Case& each : firstCalls) {
            each.call = Call::kDevice;
        }
        if (allPass(trial, firstCalls, "")) {
            return Cause{"left-over",
                         "The same size passes as a program's first call, and fails as its third "
                         "call. So something is left over from an earlier one, such as a counter, "
                         "a sum or a buffer of the first size."};
        }
    }
    return causeInLaunch(trial, failures);
}

}  // namespace grader
