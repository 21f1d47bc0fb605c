#include "sim/sample/ration.h"

#include "sim/report/text.h"

namespace sim {
namespace {

// A million warp instructions take from a tenth to half a second.
constexpr std::uint64_t kWorkOfASample = 500'000;
constexpr std::uint64_t kWorkOfALaterSample = 50'000;
constexpr std::uint64_t kWorkToKnowAKernel = 2'000'000;
// However heavy its blocks, a first sample has a few, unless that takes more than this.
constexpr std::uint64_t kFewBlocks = 8;
constexpr std::uint64_t kWorkOfAFewBlocks = 8'000'000;
constexpr std::uint64_t kFewLaunches = 8;
// Starting these takes about as long as so many instructions.
constexpr std::uint64_t kWorkOfAWarp = 16;
constexpr std::uint64_t kWorkOfALaunch = 2000;

}  // namespace

std::uint64_t workOf(const Launch& launch, std::uint64_t blocks, const Results& results) {
    std::uint64_t work = blocks * launch.warpsPerBlock() * kWorkOfAWarp + results.tileWork;
    for (const Counters& counters : results.counters) {
        work += counters.instructions;
    }
    return work;
}

std::string signatureOf(const Launch& launch) {
    const Extent& grid = launch.grid;
    const Extent& block = launch.block;
    std::string signature = concat(grid.x, " ", grid.y, " ", grid.z, " ", block.x, " ", block.y,
                                   " ", block.z, " ", launch.dynamicSharedBytes, " ");
    return signature.append(reinterpret_cast<const char*>(launch.parameters.data()),
                            launch.parameters.size());
}

BlockRation::BlockRation(const Launch& launch, std::uint64_t seed, bool isKernelWellKnown)
    : launch_(launch), choice_(launch.grid, seed), isKernelWellKnown_(isKernelWellKnown) {}

std::vector<std::uint64_t> BlockRation::next(const Results& soFar) {
    const std::uint64_t done = choice_.given();
    if (done == 0) {
        return choice_.next(2);
    }
    const std::uint64_t work = workOf(launch_, done, soFar);
    const std::uint64_t enough = isKernelWellKnown_ ? kWorkOfALaterSample : kWorkOfASample;
    const bool lacksBlocks = !isKernelWellKnown_ && done < kFewBlocks && work < kWorkOfAFewBlocks;
    const bool isNearlyWhole = launch_.grid.count() <= 2 * done && work < 2 * enough;
    return choice_.next(work < enough || lacksBlocks || isNearlyWhole ? done : 0);
}

bool LaunchRation::isWellKnown() const {
    return spent_ >= kWorkToKnowAKernel;
}

bool LaunchRation::admits(const Launch& launch, std::uint32_t stream) {
    const bool isNew = seen_.insert(concat(stream, " ", signatureOf(launch))).second;
    const std::uint64_t count = seen_.size();
    return !isWellKnown() || (isNew && (count <= kFewLaunches || (count & (count - 1)) == 0));
}

void LaunchRation::charge(const Launch& launch, std::uint64_t blocks, const Results& results) {
    spent_ += kWorkOfALaunch + workOf(launch, blocks, results);
}

}  // namespace sim
