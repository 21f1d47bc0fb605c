#include "grader/trial.h"

#include <fmt/format.h>

#include <numeric>

#include "grader/sanitizer.h"
#include "grader/side_by_side.h"

namespace grader {
namespace {

constexpr std::uint64_t kMaxSanitizedWork = 300'000;

// The simulator's warnings and counters stay. What it could not run, the GPU decides.
void takeGpuVerdict(Verdict gpu, Verdict& verdict) {
    if (gpu.state == Verdict::kBeyondUs) {
        return;
    }
    gpu.findings.insert(gpu.findings.end(), verdict.findings.begin(), verdict.findings.end());
    gpu.simulation = std::move(verdict.simulation);
    verdict = std::move(gpu);
}

}  // namespace

void Trial::run(const std::vector<Case>& cases) {
    for (const Case& each : cases) {
        verdicts.push_back({each});
    }
    std::vector<std::size_t> all(cases.size());
    std::iota(all.begin(), all.end(), 0);
    runEachAlone(Device::kSimulator, all);
    for (const std::string& function : lab.launchFunctions) {
        checkKernelsDidIt(function);
    }
    checkKernelsDidIt(lab.hostFunction);
    if (session.device == Device::kGpu) {
        runOnGpu();
    }
}

void Trial::runEachAlone(Device device, const std::vector<std::size_t>& chosen) {
    std::vector<Case> cases;
    cases.reserve(chosen.size());
    for (const std::size_t i : chosen) {
        cases.push_back(verdicts[i].of);
    }
    Session onDevice = session;
    onDevice.device = device;
    std::vector<Verdict> results = runSideBySide(
        onDevice, cases,
        [this](const Session& own, const Case& of) { return runCase(own, lab, of, seed); });
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        Verdict& verdict = verdicts[chosen[i]];
        if (device == Device::kGpu && results[i].state != Verdict::kNotRun) {
            takeGpuVerdict(std::move(results[i]), verdict);
        } else {
            verdict = std::move(results[i]);
        }
    }
}

// The largest case decides, since the host may fairly do a few elements at the end of an array.
void Trial::checkKernelsDidIt(const std::string& function) {
    const auto isOfCall = [&](const Verdict& verdict) {
        return lab.functionOf(verdict.of) == function && verdict.state == Verdict::kPassed;
    };
    const auto largest = std::find_if(verdicts.rbegin(), verdicts.rend(), isOfCall);
    if (largest == verdicts.rend()) {
        return;
    }
    std::vector<Shape> inputs = lab.shapes(largest->of.sizes);
    inputs.pop_back();
    double floats = 0;
    for (const Shape& shape : inputs) {
        floats += static_cast<double>(shape.length());
    }
    const bool didAllPass =
        std::none_of(verdicts.begin(), verdicts.end(), [&](const Verdict& verdict) {
            return verdict.state != Verdict::kPassed && lab.functionOf(verdict.of) == function;
        });
    const double loaded = largest->simulation.total("global_load_bytes") / sizeof(float);
    constexpr double kTooFewToTell = 256;
    if (2 * loaded >= floats || (floats < kTooFewToTell && !didAllPass)) {
        return;
    }
    for (Verdict& verdict : verdicts) {
        if (isOfCall(verdict)) {
            verdict.areValuesRight = false;
            verdict.add(
                {"no-kernel",
                 fmt::format("The answer of {} is right, but kernels do not read the inputs, "
                             "so the CPU works it out. Do the arithmetic in a kernel; the "
                             "host may only add up partial sums.",
                             function)});
        }
    }
}

// Starting a GPU takes longer than a case does, so they first share a process. Any that fails there
// runs again alone, and that decides.
void Trial::runOnGpu() {
    std::vector<std::size_t> unsimulated;
    std::vector<std::size_t> shared;
    std::vector<std::size_t> alone;
    std::vector<Problem> problems;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        const Verdict& verdict = verdicts[i];
        if (verdict.state == Verdict::kBeyondUs) {
            unsimulated.push_back(i);
        } else if (verdict.state != Verdict::kPassed) {
            continue;
        }
        (verdict.of.call == Call::kAgain ? alone : shared).push_back(i);
        if (verdict.of.call != Call::kAgain) {
            problems.emplace_back(lab, verdict.of, seed);
        }
    }
    const Run run = problems.empty() ? Run{} : callSubmission(session, problems);
    for (std::size_t i = 0; i < shared.size(); ++i) {
        Verdict verdict = judge(problems[i], run.answers[i], {}, Device::kGpu);
        if (verdict.state == Verdict::kPassed || verdict.state == Verdict::kAbsent) {
            takeGpuVerdict(std::move(verdict), verdicts[shared[i]]);
        } else {
            alone.push_back(shared[i]);
        }
    }
    std::sort(alone.begin(), alone.end());
    runEachAlone(Device::kGpu, alone);
    sanitizeCases(unsimulated);
}

void Trial::sanitizeCases(const std::vector<std::size_t>& chosen) {
    std::vector<Problem> problems;
    std::vector<Verdict*> passed;
    for (const std::size_t i : chosen) {
        if (verdicts[i].state != Verdict::kPassed) {
            continue;
        }
        passed.push_back(&verdicts[i]);
        if (problems.empty() || workOf(lab, verdicts[i].of.sizes) <= kMaxSanitizedWork) {
            problems.emplace_back(lab, verdicts[i].of, seed);
        }
    }
    if (problems.empty()) {
        return;
    }
    const std::optional<Findings> findings = sanitize(session, problems);
    notes.emplace_back(findings ? "What the simulator cannot run was checked on the GPU, with "
                                  "compute-sanitizer."
                                : "What the simulator cannot run was checked on the GPU by its "
                                  "values alone: compute-sanitizer is missing or did not run.");
    for (Verdict* verdict : passed) {
        for (const Finding& finding : findings.value_or(Findings{})) {
            verdict->add(finding);
        }
    }
}

Findings Trial::runOverflows(const std::vector<Case>& cases) {
    Findings warnings;
    for (const Case& each : cases) {
        const Verdict verdict = runCase(session, lab, each, seed);
        if (verdict.state == Verdict::kBeyondUs) {
            notes.push_back(
                fmt::format("Case {} is skipped: the GPU has no room for it.", each.name()));
        } else if (verdict.state == Verdict::kFailed) {
            Finding& warning = warnings.emplace_back(verdict.findings.front());
            warning.isError = false;
            warning.message = fmt::format(
                "It fails at {}, which costs no points. Look for an index, a count of blocks or a "
                "count of bytes that overflows an int, and for a grid over 65,535 along y. {}",
                lab.describe(each.sizes), warning.message);
        }
    }
    return warnings;
}

}  // namespace grader
