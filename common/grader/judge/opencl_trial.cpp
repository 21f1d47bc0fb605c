#include "grader/judge/opencl_trial.h"

#include <fmt/format.h>

#include <mutex>

#include "grader/describe/measures.h"
#include "grader/judge/oclgrind.h"
#include "grader/judge/shortcuts.h"
#include "grader/judge/side_by_side.h"

namespace grader {
namespace {

constexpr std::uint64_t kMaxOclgrindWork = 20'000;

// How many of its values a case still gets when only these take part. Nothing if it does not run.
std::optional<std::size_t> valuesFrom(opencl::Participants participants, const Trial& trial,
                                      const Verdict& verdict) {
    Session session = trial.session;
    session.participants = participants;
    const Problem problem(trial.lab, verdict.of, trial.seed);
    const Answer answer = callSubmission(session, {problem}).answers[0];
    if (answer.reply.state != Reply::kReturned) {
        return std::nullopt;
    }
    const Output output = problem.read(answer.buffers);
    std::size_t count = 0;
    for (std::size_t i = 0; i < output.values.size(); ++i) {
        count += output.values[i] == verdict.output.values[i] && !output.isUnwritten[i] ? 1 : 0;
    }
    return count;
}

template <typename Holds>
Verdict* largestCase(Trial& trial, const Holds& holds) {
    const auto found = std::find_if(trial.verdicts.rbegin(), trial.verdicts.rend(), holds);
    return found == trial.verdicts.rend() ? nullptr : &*found;
}

// The largest case decides, since the host may fairly do a few elements at the end of an array.
void checkKernelsDidIt(Trial& trial) {
    constexpr std::size_t kTooFewToTell = 256;
    const Verdict* largest =
        largestCase(trial, [](const Verdict& verdict) { return verdict.areValuesRight; });
    if (largest == nullptr || largest->output.values.size() < kTooFewToTell ||
        2 * valuesFrom(opencl::Participants::kNone, trial, *largest).value_or(0) <=
            largest->output.values.size()) {
        return;
    }
    const std::string& function = trial.lab.functionOf(largest->of);
    failShortcut(trial, function,
                 {"no-kernel",
                  fmt::format("The answer of {} is right even when no kernel is let run, so the "
                              "host works it out. Do the arithmetic in the kernel.",
                              function)});
}

// No simulator counts here, so the work is the output, and the span is the part of it that the
// first work-item gives. Every work-item repeats that part, which is why the case is of a middling
// size.
void measureParallelism(Trial& trial) {
    constexpr std::size_t kEnoughToShare = 4096;
    Verdict* chosen = largestCase(trial, [&trial](const Verdict& verdict) {
        return verdict.isMostlyWritten && !verdict.isShortcut && verdict.of.hiddenNumber == 0 &&
               trial.lab.work(verdict.of.sizes) <= kMaxOclgrindWork;
    });
    if (chosen == nullptr || chosen->output.values.size() < kEnoughToShare) {
        return;
    }
    const std::size_t all = chosen->output.values.size();
    const auto group = valuesFrom(opencl::Participants::kFirstGroup, trial, *chosen);
    if (!group) {
        return;
    }
    const std::size_t item =
        valuesFrom(opencl::Participants::kFirstItem, trial, *chosen).value_or(1);
    const auto bytes = [](std::size_t values) {
        return std::max<std::size_t>(values, 1) * sizeof(float);
    };
    chosen->simulation.effort = {bytes(all), bytes(item), bytes(*group)};
    if (threadParallelism({trial.lab, chosen->of.sizes, chosen->simulation}) < kLeastParallelism) {
        const std::string& function = trial.lab.functionOf(chosen->of);
        failShortcut(trial, function,
                     {"serial",
                      fmt::format("The answer of {} is right, but one work-item does the work: it "
                                  "gives {} of {} values by itself. Give each work-item its own "
                                  "element, chosen by get_global_id.",
                                  function, item, all),
                      trial.submission.lineWith("kernel void")});
    }
}

// Oclgrind's findings go first, and replace the vaguer ones of their kind.
void takeFindings(Verdict checked, Verdict& verdict) {
    for (Finding& finding : verdict.findings) {
        if (!hasKind(checked.findings, finding.kind)) {
            checked.findings.push_back(std::move(finding));
        }
    }
    verdict.findings = std::move(checked.findings);
    verdict.state = Verdict::kFailed;
}

void checkUnderOclgrind(Trial& trial) {
    std::vector<Case> cases;
    std::vector<Verdict*> verdicts;
    for (Verdict& verdict : trial.verdicts) {
        const bool hasRun = verdict.state != Verdict::kNotRun && !verdict.hasPassedLimit &&
                            !hasKind(verdict.findings, "timeout") &&
                            !hasKind(verdict.findings, "compile-error");
        if (hasRun && trial.lab.work(verdict.of.sizes) <= kMaxOclgrindWork) {
            cases.push_back(verdict.of);
            verdicts.push_back(&verdict);
        }
    }
    const std::vector<Verdict> results =
        runSideBySide(trial.session, cases, [&](const Session& session, const Case& of) {
            return runUnderOclgrind(session, trial.submission, trial.lab, of, trial.seed);
        });
    int missed = 0;
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (results[i].state == Verdict::kFailed) {
            takeFindings(results[i], *verdicts[i]);
        } else if (results[i].state != Verdict::kPassed && verdicts[i]->state == Verdict::kPassed) {
            ++missed;
        }
    }
    if (missed > 0) {
        trial.notes.push_back(fmt::format(
            "Oclgrind could not run {} of the cases, so those were not checked for races or for "
            "reads out of bounds.",
            missed));
    }
}

}  // namespace

void runOnOpenCl(Trial& trial, const std::vector<Case>& cases) {
    // The first case compiles the kernel, which takes seconds. The others wait for the cache.
    std::mutex mutex;
    std::optional<Verdict> first;
    trial.verdicts =
        runSideBySide(trial.session, cases, [&](const Session& session, const Case& of) {
            if (const std::lock_guard lock(mutex); !first) {
                Session preparing = trial.session;
                preparing.participants = opencl::Participants::kAllAndPrepare;
                first = runCase(preparing, trial.lab, cases.front(), trial.seed);
            }
            return &of == cases.data() ? first.value()
                                       : runCase(session, trial.lab, of, trial.seed);
        });
    checkKernelsDidIt(trial);
    measureParallelism(trial);
    if (hasOclgrind()) {
        checkUnderOclgrind(trial);
    } else {
        trial.notes.emplace_back(
            "Oclgrind is not installed, so races, reads out of bounds and wrong buffer flags were "
            "not looked for. On Debian or Ubuntu: apt install oclgrind.");
    }
}

}  // namespace grader
