#include "sim/trace/launch_log.h"

#include <algorithm>

#include "sim/checks/data_dependence.h"
#include "sim/checks/wording.h"
#include "sim/exec/warp.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// Enough for a 128 x 128 x 128 multiply with no reuse at all.
constexpr std::size_t kMaxGlobalEvents = 150'000;
// A block logs at most this many accesses to global memory, and as many other events.
constexpr std::size_t kMaxBlockEvents = 40'000;
constexpr std::size_t kMaxBlamedBlocks = 4;
constexpr std::size_t kMaxRegions = 256;
constexpr std::size_t kMaxPatterns = 20'000;
// Sectors and banks both repeat after this many bytes.
constexpr std::uint64_t kPeriod = 128;

std::string shortNameOf(const Region& region) {
    if (!region.name.empty() || region.space != Space::kGlobal) {
        return region.name;
    }
    const std::string& parameter = static_cast<const Allocation&>(region).passedAs;
    return parameter.substr(parameter.rfind(' ') + 1);
}

std::string jsonOf(const TraceEvent::Pattern& pattern) {
    std::string json;
    for (const std::int64_t value : pattern) {
        json += json.empty() ? "[" : ",";
        json += value == TraceEvent::kIdle ? "null" : std::to_string(value);
    }
    return json + "]";
}

std::string jsonOf(std::uint64_t block, const TraceEvent& event) {
    return concat("[", static_cast<int>(event.type), ",", block, ",", event.warp, ",", event.site,
                  ",", event.region, ",", event.size, ",", event.first, ",", event.pattern, ",",
                  event.isPart ? 1 : 0, "]");
}

}  // namespace

int LaunchLog::numberOf(const Region& region, unsigned elementBytes) {
    auto found = regions_.find({region.space, region.address});
    if (found == regions_.end()) {
        if (regions_.size() == kMaxRegions) {
            return -1;
        }
        RegionEntry entry{static_cast<int>(regions_.size()), {}, elementBytes};
        std::vector<std::string> shape;
        shape.reserve(region.shape.size());
        for (const std::uint32_t side : region.shape) {
            shape.push_back(concat(side));
        }
        entry.json.text("name", shortNameOf(region))
            .text("description", describe(region))
            .text("space", region.space == Space::kShared ? "shared" : "global")
            .number("bytes", region.size)
            .array("shape", shape)
            .number("alignment", region.address % kPeriod);
        found = regions_.emplace(std::pair(region.space, region.address), entry).first;
    }
    found->second.elementBytes = std::min(found->second.elementBytes, elementBytes);
    return found->second.number;
}

int LaunchLog::numberOf(const TraceEvent::Pattern& pattern) {
    if (patterns_.size() == kMaxPatterns && patterns_.count(pattern) == 0) {
        return -1;
    }
    return patterns_.try_emplace(pattern, static_cast<int>(patterns_.size())).first->second;
}

int LaunchLog::originOf(const Instruction& instruction, const Frame* frame) {
    std::vector<const Instruction*> chain{&instruction};
    for (; frame != nullptr && frame->call != nullptr; frame = frame->caller) {
        chain.push_back(frame->call);
    }
    const auto [found, isNew] =
        originNumbers_.try_emplace(chain, static_cast<int>(origins_.size()));
    if (isNew) {
        if (!dependsOnData_) {
            dependsOnData_ = dataDependenceIn(*launch_.program);
        }
        std::vector<std::string> sites;
        sites.reserve(chain.size());
        for (const Instruction* each : chain) {
            sites.push_back(concat(each->site));
        }
        origins_.push_back(
            JsonObject().array("sites", sites).flag("on_data", dependsOnData_(instruction)).str());
    }
    return found->second;
}

void LaunchLog::add(std::uint64_t block, TraceEvent event, const TraceEvent::Pattern& pattern,
                    const Region* region, unsigned elementBytes) {
    BlockLog& log = open_[block];
    bool& isCut = event.isGlobal ? log.isGlobalCut : log.isRestCut;
    if (isCut) {
        return;
    }
    event.pattern = numberOf(pattern);
    event.region = region != nullptr ? numberOf(*region, elementBytes) : -1;
    const std::size_t count =
        event.isGlobal ? log.globalCount : log.events.size() - log.globalCount;
    isCut =
        count == kMaxBlockEvents || event.pattern < 0 || (region != nullptr && event.region < 0);
    if (!isCut) {
        log.events.push_back(event);
        log.globalCount += event.isGlobal ? 1 : 0;
    }
}

void LaunchLog::blame(std::uint64_t block, const Finding& finding) {
    if (mistakes_.emplace(finding.kind, finding.severity, finding.where).second) {
        open_[block].isBlamed = true;
    }
}

void LaunchLog::close(std::uint64_t block) {
    BlockLog log = std::move(open_[block]);
    open_.erase(block);
    if (block == 0 || (log.isBlamed && wholeBlocks_.size() <= kMaxBlamedBlocks)) {
        const bool isCut = log.isGlobalCut || log.isRestCut;
        wholeBlocks_.push_back(JsonObject().number("block", block).number("cut", isCut).str());
    } else if (isGlobalCut_ || globalCount_ + log.globalCount > kMaxGlobalEvents) {
        isGlobalCut_ = true;
        return;
    } else {
        const auto isRest = [](const TraceEvent& event) { return !event.isGlobal; };
        log.events.erase(std::remove_if(log.events.begin(), log.events.end(), isRest),
                         log.events.end());
        log.events.shrink_to_fit();
    }
    globalCount_ += log.globalCount;
    isGlobalCut_ = isGlobalCut_ || log.isGlobalCut;
    if (!log.events.empty()) {
        closed_.emplace(block, std::move(log));
    }
}

void LaunchLog::write(JsonObject& object) {
    while (!open_.empty()) {
        close(open_.begin()->first);
    }
    std::vector<std::string> sites;
    sites.reserve(launch_.program->sites.size());
    for (const SourceLine& site : launch_.program->sites) {
        sites.push_back(placed(site).str());
    }
    std::vector<std::string> regions(regions_.size());
    for (auto& [key, entry] : regions_) {
        regions[entry.number] = entry.json.number("element_bytes", entry.elementBytes).str();
    }
    std::vector<std::string> patterns(patterns_.size());
    for (const auto& [pattern, number] : patterns_) {
        patterns[number] = jsonOf(pattern);
    }
    std::vector<std::string> events;
    std::vector<std::string> eventOrigins;
    for (const auto& [block, log] : closed_) {
        for (const TraceEvent& event : log.events) {
            events.push_back(jsonOf(block, event));
            eventOrigins.push_back(std::to_string(event.origin));
        }
    }
    object.number("cut", isGlobalCut_)
        .number("stopped", isStopped)
        .array("whole_blocks", wholeBlocks_)
        .array("sites", sites)
        .array("regions", regions)
        .array("patterns", patterns)
        .number("shared_bytes", launch_.program->staticSharedBytes + launch_.dynamicSharedBytes)
        .array("origins", origins_)
        .array("origin_of", eventOrigins)
        .array("deeds", events);
}

}  // namespace sim
