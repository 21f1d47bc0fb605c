#include "grader/judge/diagnosis.h"

#include <fmt/format.h>

#include <regex>

#include "grader/judge/experiments.h"
#include "grader/judge/general_mistakes.h"

namespace grader {
namespace {

bool isOfValues(const Finding& finding) {
    return finding.kind == "wrong-value" || finding.kind == "unwritten-output";
}

// After a stray access or a race, the values follow from that, and say nothing more.
bool hasOnlyWrongValues(const Verdict* verdict) {
    return std::all_of(verdict->findings.begin(), verdict->findings.end(),
                       [](const Finding& each) { return !each.isError || isOfValues(each); });
}

// A read of what nobody wrote spoils some values, and leaves the others as evidence.
bool hasTellingValues(const Verdict& verdict) {
    return std::all_of(verdict.findings.begin(), verdict.findings.end(), [](const Finding& each) {
        return !each.isError || isOfValues(each) || each.kind == "uninitialized-read";
    });
}

Attempt attemptOf(const Problem& problem, const Verdict& verdict) {
    Attempt attempt{problem.of,
                    problem.sizes,
                    problem.inputs,
                    problem.gold,
                    problem.allowedErrors,
                    verdict.output.values,
                    verdict.output.isUnwritten};
    double mostLoaded = 0;
    for (const KernelSummary& kernel : verdict.simulation.kernels) {
        if (kernel.loadedBytes > mostLoaded) {
            mostLoaded = kernel.loadedBytes;
            attempt.blocks = kernel.gridSize;
            attempt.blockSize = kernel.blockSize;
        }
    }
    return attempt;
}

bool isOneMistake(const std::vector<Mistake>& fitting) {
    return !fitting.empty() &&
           std::all_of(fitting.begin(), fitting.end(),
                       [&fitting](const Mistake& each) { return each.id == fitting[0].id; });
}

// The mistake must also give the right values in each case that passes after the first failure.
// Smaller ones are left out, since a submission may take another path for large sizes. For a lone
// failure they only break a tie, so that it is told the same when it is run again alone.
std::optional<Cause> causeFromValues(const Trial& trial, const Failures& failures) {
    // A few small numbers can fit a mistake by chance.
    constexpr std::uint64_t kEnoughTerms = 24;
    const Spec& lab = trial.lab;
    std::uint64_t terms = 0;
    for (const Verdict* failure : failures) {
        terms += lab.workOf(failure->of);
    }
    if (terms < kEnoughTerms ||
        !std::all_of(failures.begin(), failures.end(), hasOnlyWrongValues)) {
        return std::nullopt;
    }
    const Verdict& first = *failures.front();
    std::vector<Mistake> fitting;
    std::size_t threads = 0;
    for (const Verdict& verdict : trial.verdicts) {
        if (&verdict < &first || (failures.size() == 1 && isOneMistake(fitting)) ||
            verdict.output.values.empty() ||
            lab.functionOf(verdict.of) != lab.functionOf(first.of)) {
            continue;
        }
        const Problem problem(lab, verdict.of, trial.seed);
        const Attempt attempt = attemptOf(problem, verdict);
        if (&verdict == &first) {
            fitting = mistakesOf(problem.lab, attempt);
            threads = attempt.blocks * attempt.blockSize;
        }
        const auto misses = [&attempt](const Mistake& each) {
            return each.showsAt != nullptr || !each.fits(attempt);
        };
        fitting.erase(std::remove_if(fitting.begin(), fitting.end(), misses), fitting.end());
        if (fitting.empty()) {
            return std::nullopt;
        }
    }
    if (!isOneMistake(fitting)) {
        return std::nullopt;
    }
    Cause cause{fitting[0].id, fitting[0].cause};
    const std::string_view blank = "{threads}";
    if (const std::size_t at = cause.text.find(blank); at != std::string::npos) {
        cause.text.replace(at, blank.size(), std::to_string(threads));
    }
    return cause;
}

bool isShownAtItsSizes(const Trial& trial, const Mistake& mistake, const std::string& function) {
    int failures = 0;
    for (const Verdict& verdict : trial.verdicts) {
        const Case& of = verdict.of;
        if (!mistake.showsAt(of.sizes) || of.call != Call::kDevice || !of.variant.empty() ||
            of.data != Data::kExact || trial.lab.functionOf(of) != function) {
            continue;
        }
        if (verdict.output.values.empty() ||
            !(mistake.allowsForStrayAccesses || hasTellingValues(verdict))) {
            return false;
        }
        const Problem problem(trial.lab, of, trial.seed);
        if (!mistake.fits(attemptOf(problem, verdict))) {
            return false;
        }
        failures += verdict.state == Verdict::kFailed ? 1 : 0;
    }
    return failures >= 2;
}

std::optional<Cause> causeFromSomeSizes(const Trial& trial, const Failures& failures) {
    std::vector<Mistake> fitting;
    for (const Mistake& each : trial.lab.specOf(failures[0]->of).mistakes) {
        if (each.showsAt != nullptr &&
            isShownAtItsSizes(trial, each, trial.lab.functionOf(failures[0]->of))) {
            fitting.push_back(each);
        }
    }
    return isOneMistake(fitting) ? std::optional(Cause{fitting[0].id, fitting[0].cause})
                                 : std::nullopt;
}

std::optional<Cause> missingSharedMemory(const Trial& trial, const Failures& failures) {
    const auto waitsForNothing = [](const Verdict* failure) {
        const SimulatorReport& run = failure->simulation;
        return !failure->areValuesRight && !hasKind(failure->findings, "out-of-bounds") &&
               run.total("barriers") > 0 &&
               run.total("shared_load_requests") + run.total("shared_store_requests") == 0;
    };
    const std::regex array(R"(\b(float|double|int|unsigned) +\w+ *\[)");
    if (trial.submission.lineWith("__shared__") != 0 ||
        !std::regex_search(trial.submission.text(), array) ||
        !std::all_of(failures.begin(), failures.end(), waitsForNothing)) {
        return std::nullopt;
    }
    return Cause{
        "not-shared",
        "The kernel has barriers, but none of the file's arrays is in shared memory. Is __shared__ "
        "missing? Without it, each thread has an array of its own."};
}

// A visible case, if there is one, since a hidden case's messages are not shown.
void attach(const Cause& cause, const Failures& failures) {
    const auto visible = std::find_if(failures.begin(), failures.end(), [](const Verdict* each) {
        return each->of.hiddenNumber == 0;
    });
    Findings& findings = (visible == failures.end() ? failures[0] : *visible)->findings;
    auto finding = std::find_if(findings.begin(), findings.end(), isOfValues);
    if (finding == findings.end()) {
        finding = std::find_if(findings.begin(), findings.end(),
                               [](const Finding& each) { return each.isError; });
    }
    finding->message += " " + cause.text;
    finding->cause = cause.id;
}

}  // namespace

void tellCauses(Trial& trial) {
    std::map<std::string, Failures> byFunction;
    for (Verdict& verdict : trial.verdicts) {
        if (verdict.state == Verdict::kFailed) {
            byFunction[trial.lab.functionOf(verdict.of)].push_back(&verdict);
        }
    }
    const auto isOfStage = [&lab = trial.lab](const auto& entry) {
        return &lab.specOf(entry.second[0]->of) != &lab;
    };
    const bool hasWrongStage = std::any_of(byFunction.begin(), byFunction.end(), isOfStage);
    for (const auto& entry : byFunction) {
        // What is built on a wrong stage may look as if it had a mistake of its own.
        if (hasWrongStage && !isOfStage(entry)) {
            continue;
        }
        const Failures& failures = entry.second;
        // A change that makes the submission pass is stronger proof than values that agree.
        for (const auto prove :
             {causeFromExperiments, causeFromValues, causeFromSomeSizes, missingSharedMemory}) {
            if (const std::optional<Cause> cause = prove(trial, failures)) {
                attach(*cause, failures);
                break;
            }
        }
    }
}

std::string patternOf(const Spec& lab, const std::vector<Verdict>& verdicts) {
    std::string pattern;
    double bestShare = 0;
    for (const Trait& trait : lab.traits) {
        std::size_t with = 0;
        std::size_t wrongWith = 0;
        std::size_t without = 0;
        std::size_t wrongWithout = 0;
        for (const Verdict& verdict : verdicts) {
            const bool wasJudged =
                verdict.state == Verdict::kPassed || verdict.state == Verdict::kFailed;
            if (!wasJudged || verdict.of.call != Call::kDevice || verdict.of.data != Data::kExact) {
                continue;
            }
            const bool holds = trait.holds(verdict.of.sizes);
            ++(holds ? with : without);
            (holds ? wrongWith : wrongWithout) += verdict.state == Verdict::kFailed ? 1 : 0;
        }
        const double share = without < 2 ? 0 : double(wrongWithout) / double(without);
        // A trait's own sentence says "only", so it needs every other case to fail.
        const double enough = trait.where.empty() ? 1 : 0.75;
        if (with < 2 || wrongWith > 0 || share < enough || share <= bestShare) {
            continue;
        }
        bestShare = share;
        pattern = trait.where.empty()
                      ? trait.cause
                      : fmt::format(
                            "Of the plain cases, it passes all {} where {}, and fails {} "
                            "of the other {}.",
                            with, trait.where, wrongWithout, without);
    }
    return pattern;
}

}  // namespace grader
