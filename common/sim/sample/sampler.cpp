#include "sim/sample/sampler.h"

#include <algorithm>
#include <cstring>

namespace sim {
namespace {

constexpr unsigned kWordBytes = 4;

std::uint64_t argumentAt(const Launch& launch, std::uint64_t offset, unsigned bytes) {
    std::uint64_t value = 0;
    std::memcpy(&value, &launch.parameters[offset],
                std::min<std::uint64_t>(bytes, launch.parameters.size() - offset));
    return value;
}

// Blocks that hear from one another cannot be tried first and then skipped, as what the first ones
// hear is already wrong. So their launch is judged by its size.
bool looksLarge(const Launch& launch, const std::vector<const Allocation*>& buffers) {
    constexpr std::uint64_t kManyThreads = 1 << 18;
    constexpr std::uint64_t kManyBytes = 4 << 20;
    return launch.grid.count() * launch.block.count() > kManyThreads ||
           std::any_of(buffers.begin(), buffers.end(),
                       [](const Allocation* buffer) { return buffer->size > kManyBytes; });
}

void skip(Launch& launch, Sampler::Sample& sample) {
    sample.isSkipped = true;
    launch.chooseBlocks = [](const Results&) { return std::vector<std::uint64_t>(); };
}

}  // namespace

bool Sampler::isTainted(const Allocation& buffer) const {
    return tainted_.count(buffer.id) != 0 || (isHostMisled_ && buffer.isHostVisible());
}

void Sampler::taint(const Allocation& buffer) {
    tainted_.insert(buffer.id);
    isHostMisled_ = isHostMisled_ || buffer.isHostVisible();
}

void Sampler::onCopy(const Rectangle& destination, const Rectangle& source) {
    const bool carriesTaint = source.allocation != nullptr && isTainted(*source.allocation);
    const Allocation* buffer = destination.allocation;
    if (buffer == nullptr) {
        isHostMisled_ = isHostMisled_ || carriesTaint;
        return;
    }
    // A misled host may have got the data wrong, or the place and size of a part.
    const bool isWhole = destination.width * destination.rows == buffer->size;
    const bool isFromHost = source.allocation == nullptr && source.width != 0;
    if (carriesTaint || (isHostMisled_ && (isFromHost || !isWhole))) {
        taint(*buffer);
    } else if (isWhole) {
        tainted_.erase(buffer->id);
    }
}

void Sampler::noteArguments(const Launch& launch) {
    for (std::uint64_t at = 0; !isHostMisled_ && at < launch.parameters.size(); at += kWordBytes) {
        earlierWords_.insert(static_cast<std::uint32_t>(argumentAt(launch, at, kWordBytes)));
    }
}

bool Sampler::isArgumentTainted(const Launch& launch, const std::vector<const Allocation*>& buffers,
                                std::uint64_t offset, unsigned bytes) const {
    if (!isHostMisled_) {
        return false;
    }
    bool wasUsedBefore = true;
    for (std::uint64_t at = offset - offset % kWordBytes; at < offset + bytes; at += kWordBytes) {
        wasUsedBefore = wasUsedBefore && earlierWords_.count(argumentAt(launch, at, kWordBytes));
    }
    if (wasUsedBefore || bytes > sizeof(std::uint64_t)) {
        return !wasUsedBefore;
    }
    const std::uint64_t value = argumentAt(launch, offset, bytes);
    return std::none_of(buffers.begin(), buffers.end(), [value](const Allocation* buffer) {
        return value == buffer->address || (value != 0 && buffer->size % value == 0);
    });
}

Sampler::KnownKernel& Sampler::survey(Launch& launch, Sample& sample) {
    KnownKernel& kernel = kernels_.try_emplace(launch.program, *launch.program).first->second;
    const LaunchPlaces places(kernel.pointsTo, launch);
    noteArguments(launch);
    sample.launches = &kernel.launches;
    sample.written = places.buffersIn(places.whole().writes);
    return kernel;
}

// Says in the sample what is tainted, and returns what that would steer.
Cuts Sampler::findTaint(const Launch& launch, const KnownKernel& kernel, Sample& sample) const {
    const LaunchPlaces places(kernel.pointsTo, launch);
    const Touch& whole = places.whole();
    const std::vector<const Allocation*> buffers = places.buffersIn(whole.reads | whole.writes);
    Taints taints{{}, [&](std::uint64_t offset, unsigned bytes) {
                      return isArgumentTainted(launch, buffers, offset, bytes);
                  }};
    for (const Allocation* buffer : buffers) {
        taints.memory |= isTainted(*buffer) ? places.placeOf(*buffer) : Places();
        if (isTainted(*buffer) && (places.placeOf(*buffer) & whole.reads).any()) {
            sample.taintedInputs.insert(buffer->id);
        }
    }
    sample.isTainted = isHostMisled_ || (taints.memory & whole.reads).any();
    if (kernel.pointsTo.communicates && (sample.isTainted || looksLarge(launch, buffers))) {
        taints.memory |= whole.writes & places.global();
        sample.isTainted = sample.mayLackValues = true;
    }
    return sample.isTainted ? findCuts(*launch.program, kernel.pointsTo, places, taints) : Cuts();
}

bool Sampler::prepareForTiming(Launch& launch, std::vector<std::uint64_t> probes, bool isKnown,
                               Sample& sample) {
    // A block may be so many times as long as in other sampled runs, since a part of it is no use.
    constexpr std::uint64_t kMorePatience = 5;
    const KnownKernel& kernel = survey(launch, sample);
    if (isKnown && kernel.launches.isWellKnown()) {
        skip(launch, sample);
        return false;
    }
    const bool isSteered = !findTaint(launch, kernel, sample).empty() || sample.mayLackValues;
    // The blocks of a cooperative launch all wait for each other.
    if (launch.gridBarrier == 0 && (isSteered || !kernel.pointsTo.communicates)) {
        sample.timingRation.emplace(launch, std::move(probes), kernel.launches.isWellKnown());
        launch.chooseBlocks = [&sample](const Results& soFar) {
            return sample.timingRation->next(soFar);
        };
    }
    if (launch.overtime == Launch::Overtime::kGoesOn && !isSteered) {
        launch.overtime = Launch::Overtime::kIsCut;
        launch.instructionBudget *= kMorePatience;
    } else {
        launch.overtime = Launch::Overtime::kFails;
    }
    return isSteered;
}

void Sampler::prepare(Launch& launch, std::uint32_t stream, Sample& sample) {
    const Program& program = *launch.program;
    KnownKernel& kernel = survey(launch, sample);
    if (!kernel.launches.admits(launch, stream)) {
        skip(launch, sample);
        return;
    }
    const Cuts cuts = findTaint(launch, kernel, sample);
    if (kernel.pointsTo.communicates && !sample.isTainted) {
        return;
    }

    sample.ration.emplace(launch, seed_, kernel.launches.isWellKnown());
    launch.chooseBlocks = [&sample](const Results& soFar) { return sample.ration->next(soFar); };
    if (launch.overtime == Launch::Overtime::kGoesOn) {
        launch.overtime = Launch::Overtime::kIsCut;
    }
    if (cuts.empty()) {
        return;
    }
    auto version = std::find_if(kernel.versions.begin(), kernel.versions.end(),
                                [&cuts](const auto& each) { return each.first == cuts; });
    if (version == kernel.versions.end()) {
        version = kernel.versions.emplace(version, cuts, withCuts(program, cuts));
    }
    launch.program = &version->second;
    sample.mayLackValues = true;
    for (const auto& [place, cut] : cuts) {
        sample.cutSites.insert(program.functions[place.first].code[place.second].site);
    }
}

std::uint64_t Sampler::conclude(const Launch& launch, const Results& results, Sample& sample) {
    const std::uint64_t all = launch.grid.count();
    const std::uint64_t blocks = sample.isSkipped      ? 0
                                 : sample.ration       ? sample.ration->given()
                                 : sample.timingRation ? sample.timingRation->given()
                                                       : all;
    sample.launches->charge(launch, blocks, results);
    // Nothing runs after a fault, in a whole run either.
    sample.isTainted = sample.isTainted ||
                       (results.fault == Fault::kNone && (blocks < all || results.hasCutBlock));
    if (sample.isTainted) {
        for (const Allocation* buffer : sample.written) {
            taint(*buffer);
        }
    }
    return blocks;
}

}  // namespace sim
