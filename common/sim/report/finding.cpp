#include "sim/report/finding.h"

#include "sim/report/text.h"

namespace sim {

const char* nameOf(Kind kind) {
    switch (kind) {
        case Kind::kUnsupported:
            return "unsupported";
        case Kind::kCompileError:
            return "compile-error";
        case Kind::kInvalidLaunch:
            return "invalid-launch";
        case Kind::kApiMisuse:
            return "api-misuse";
        case Kind::kOutOfBounds:
            return "out-of-bounds";
        case Kind::kMisaligned:
            return "misaligned";
        case Kind::kInputModified:
            return "input-modified";
        case Kind::kBarrierDivergence:
            return "barrier-divergence";
        case Kind::kInvalidShuffle:
            return "invalid-shuffle";
        case Kind::kAliasing:
            return "aliasing";
        case Kind::kRace:
            return "race";
        case Kind::kUninitializedRead:
            return "uninitialized-read";
        case Kind::kBlockOrder:
            return "block-order";
        case Kind::kTimeout:
            return "timeout";
        case Kind::kCrash:
            return "crash";
        case Kind::kLeak:
            return "leak";
    }
    return "";
}

const char* nameOf(Severity severity) {
    return severity == Severity::kError ? "error" : "warning";
}

std::string Finding::whatHappened() const {
    return count > 1 ? concat(what, " This happened ", count, " times.") : what;
}

Finding& FindingSet::entry(const Key& key) {
    const auto [position, isNew] = findings_.try_emplace(key);
    Finding& finding = position->second;
    if (isNew) {
        finding.kind = key.kind;
        finding.severity = key.severity;
        finding.count = 0;
    }
    return finding;
}

void FindingSet::append(FindingSet& later) {
    findings_.merge(later.findings_);
    for (const auto& [key, repeat] : later.findings_) {
        findings_.at(key).count += repeat.count;
    }
    later.findings_.clear();
}

void FindingSet::erase(Kind kind) {
    for (auto entry = findings_.begin(); entry != findings_.end();) {
        entry = entry->first.kind == kind ? findings_.erase(entry) : std::next(entry);
    }
}

std::vector<Finding> FindingSet::list() const {
    std::vector<Finding> all;
    all.reserve(findings_.size());
    for (const auto& [key, finding] : findings_) {
        all.push_back(finding);
    }
    return all;
}

}  // namespace sim
