#include "sim/checks/triage.h"

#include <algorithm>
#include <string_view>

namespace sim {
namespace {

bool isSameReach(const Finding& a, const Finding& b) {
    return a.race && b.race && std::string_view(a.race->reach) == b.race->reach;
}

// `cause` comes earlier in the list.
bool explains(const Finding& cause, const Finding& effect) {
    if (cause.severity != Severity::kError) {
        // One missing acquire leaves every access behind it unordered.
        return cause.race && cause.race->lacksOnlyAcquire && effect.race &&
               effect.race->lacksOnlyAcquire;
    }
    if (effect.kind == Kind::kBlockOrder) {
        return true;  // An error can make blocks wait that otherwise would not.
    }
    const bool isSameMemory = !cause.memory.empty() && cause.memory == effect.memory;
    switch (cause.kind) {
        case Kind::kOutOfBounds:
            // A missing guard strays on each line behind it; stores that strayed leave holes.
            return isSameMemory &&
                   (effect.kind == Kind::kOutOfBounds || effect.kind == Kind::kUninitializedRead);
        case Kind::kBarrierDivergence:
            // Once threads are at different barriers, they stay out of step.
            return effect.kind == Kind::kBarrierDivergence || effect.kind == Kind::kRace ||
                   effect.kind == Kind::kUninitializedRead;
        case Kind::kRace:
            if (effect.kind == Kind::kUninitializedRead) {
                return isSameMemory || effect.where == cause.where;
            }
            if (effect.kind != Kind::kRace) {
                return false;
            }
            // One missing barrier, or one missing wait, leaves many pairs of lines unordered.
            return effect.where == cause.where || effect.advice == cause.advice ||
                   (isSameMemory &&
                    (effect.severity == Severity::kWarning || isSameReach(cause, effect) ||
                     cause.other == effect.where || effect.other == cause.where));
        default:
            return false;
    }
}

// `cause` is an undefined value, and may come later in the list.
bool misleads(const Finding& cause, const Finding& effect) {
    // A flag that nobody cleared ends the wait early, or never, so the data behind it is not ready.
    if (cause.isOfFlag && !effect.isOfFlag) {
        return effect.kind == Kind::kUninitializedRead || effect.kind == Kind::kTimeout ||
               (effect.race && std::string_view(effect.race->reach) == "blocks");
    }
    // An index that nobody set may point anywhere.
    return cause.isOfAddress && cause.memory != effect.memory &&
           cause.other.value_or(cause.where) == effect.where &&
           (effect.kind == Kind::kOutOfBounds || effect.kind == Kind::kMisaligned);
}

}  // namespace

std::vector<Finding> triage(const std::vector<Finding>& findings) {
    std::vector<Finding> kept;
    for (const Finding& finding : findings) {
        if (std::any_of(findings.begin(), findings.end(),
                        [&finding](const Finding& later) { return misleads(later, finding); })) {
            continue;
        }
        const auto cause =
            std::find_if(kept.begin(), kept.end(),
                         [&finding](const Finding& earlier) { return explains(earlier, finding); });
        if (cause == kept.end()) {
            kept.push_back(finding);
        } else if (cause->kind == finding.kind && cause->severity == finding.severity) {
            cause->count += finding.count;
        }
    }
    return kept;
}

}  // namespace sim
