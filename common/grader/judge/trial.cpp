#include "grader/judge/trial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "grader/judge/experiments.h"
#include "grader/judge/sanitizer.h"
#include "grader/judge/shortcuts.h"
#include "grader/judge/side_by_side.h"

namespace grader {
namespace {

constexpr std::uint64_t kMaxSanitizedWork = 300'000;

// The simulator's warnings and counters stay. What it could not run, the GPU decides.
void takeGpuVerdict(Verdict gpu, Verdict& verdict) {
    if (gpu.state == Verdict::kUnsupported || gpu.state == Verdict::kNotRun) {
        return;
    }
    if (verdict.state == Verdict::kUnsupported) {
        gpu.findings.insert(gpu.findings.end(), verdict.findings.begin(), verdict.findings.end());
        gpu.simulation = std::move(verdict.simulation);
        verdict = std::move(gpu);
        return;
    }
    for (Finding& finding : gpu.findings) {
        finding.isError = false;
        finding.message = fmt::format(
            "Case {} passes on the simulator but not on this machine's GPU, which costs no points. "
            "{}",
            verdict.of.name(), finding.message);
        verdict.add(std::move(finding));
    }
}

}  // namespace

void Trial::run(const std::vector<Case>& cases) {
    if (const std::optional<LibraryUse>& use = submission.library()) {
        for (const Case& each : cases) {
            verdicts.push_back({each, Verdict::kUnsupported});
            verdicts.back().add({"unsupported",
                                 use->name + " is compiled already, and needs a GPU.", use->line,
                                 false});
        }
    } else {
        // A case that is asked for by itself is always run.
        std::vector<Case> ordered = cases;
        const auto optional =
            std::stable_partition(ordered.begin(), ordered.end(), [&cases](const Case& each) {
                return each.isNeededAfter == nullptr || cases.size() == 1;
            });
        verdicts = simulate({ordered.begin(), optional});
        finishSlowCases();
        std::for_each(optional, ordered.end(), [this](const Case& each) { runIfNeeded(each); });
        retryInStep(*this);
        failShortcuts(*this);
    }
    if (session.device == Device::kGpu) {
        runOnGpu();
    }
}

std::vector<Verdict> Trial::simulate(const std::vector<Case>& cases, const char* experiment) const {
    Session bounded = session;
    bounded.device = Device::kSimulator;
    bounded.hasAllowance = true;
    bounded.experiment = experiment;
    // Where the smallest case and the middle one both use up their allowance, the work may never
    // end at any size, as in an endless recursion. A timeout of the smallest then spares the
    // others.
    return runSideBySide(bounded, cases, [&](Session own, const Case& of) {
        Verdict verdict = runCase(own, lab, of, seed);
        if (verdict.isSlow && &of == cases.data() && own.experiment.empty() && cases.size() > 1 &&
            runCase(own, lab, cases[cases.size() / 2], seed).isSlow) {
            own.hasAllowance = false;
            if (Verdict whole = runCase(own, lab, of, seed); hasKind(whole.findings, "timeout")) {
                return whole;
            }
        }
        return verdict;
    });
}

std::vector<Verdict> Trial::runEach(const Session& on, const std::vector<Case>& cases) const {
    return runSideBySide(on, cases, [this](const Session& own, const Case& of) {
        return runCase(own, lab, of, seed);
    });
}

std::vector<Case> Trial::casesAt(const std::vector<std::size_t>& chosen) const {
    std::vector<Case> cases;
    cases.reserve(chosen.size());
    for (const std::size_t i : chosen) {
        cases.push_back(verdicts[i].of);
    }
    return cases;
}

// A case that has used up its allowance gets all the time that the rubric gives, unless the
// submission is known to fail. The allowance counts instructions, so every machine decides alike.
void Trial::finishSlowCases() {
    std::vector<std::size_t> slow;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
        if (verdicts[i].isSlow) {
            slow.push_back(i);
            names.push_back(verdicts[i].of.name());
        }
    }
    const std::vector<std::string> functions = lab.functions();
    const bool isKnownToFail =
        std::any_of(verdicts.begin(), verdicts.end(),
                    [](const Verdict& verdict) { return verdict.state == Verdict::kFailed; }) ||
        std::any_of(functions.begin(), functions.end(), [this](const std::string& function) {
            return findSerialWork(*this, function).has_value();
        });
    if (isKnownToFail && !slow.empty()) {
        notes.push_back(fmt::format(
            "The work fails already, so these cases were stopped when they had run far more "
            "instructions than they need: {}.",
            fmt::join(names, ", ")));
        return;
    }
    Session unbounded = session;
    unbounded.device = Device::kSimulator;
    std::vector<Verdict> results = runEach(unbounded, casesAt(slow));
    for (std::size_t i = 0; i < slow.size(); ++i) {
        verdicts[slow[i]] = std::move(results[i]);
    }
}

// Hidden cases do not decide, so that a student and an instructor get the same visible ones.
void Trial::runIfNeeded(const Case& of) {
    const auto hasPassed = [](const Verdict& each) { return each.state == Verdict::kPassed; };
    const auto largest = std::find_if(verdicts.rbegin(), verdicts.rend(), [](const Verdict& each) {
        return each.of.hiddenNumber == 0;
    });
    if (largest != verdicts.rend() && std::all_of(verdicts.begin(), verdicts.end(), hasPassed) &&
        of.isNeededAfter({lab, largest->of.sizes, largest->simulation})) {
        verdicts.push_back(simulate({of}).front());
        finishSlowCases();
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
        if (verdict.state == Verdict::kUnsupported) {
            unsimulated.push_back(i);
        } else if (verdict.state != Verdict::kPassed) {
            continue;
        }
        (verdict.of.call == Call::kAgain ? alone : shared).push_back(i);
        if (verdict.of.call != Call::kAgain) {
            problems.emplace_back(lab, verdict.of, seed);
        }
    }
    const Calls run = problems.empty() ? Calls{} : callSubmission(session, problems);
    for (std::size_t i = 0; i < shared.size(); ++i) {
        Verdict verdict = judge(problems[i], run.answers[i], {}, Device::kGpu);
        if (verdict.state == Verdict::kPassed || verdict.state == Verdict::kAbsent) {
            takeGpuVerdict(std::move(verdict), verdicts[shared[i]]);
        } else {
            alone.push_back(shared[i]);
        }
    }
    std::sort(alone.begin(), alone.end());
    std::vector<Verdict> results = runEach(session, casesAt(alone));
    for (std::size_t i = 0; i < alone.size(); ++i) {
        takeGpuVerdict(std::move(results[i]), verdicts[alone[i]]);
    }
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
        if (problems.empty() || lab.workOf(verdicts[i].of) <= kMaxSanitizedWork) {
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
    notes.emplace_back("Whether one thread, a library or the CPU did that work was not checked.");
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
        if (verdict.state == Verdict::kUnsupported) {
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
