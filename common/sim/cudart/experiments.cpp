#include "sim/cudart/experiments.h"

#include <unistd.h>

#include <atomic>
#include <utility>

#include "sim/cudart/launch_limits.h"
#include "sim/report/channel.h"
#include "sim/report/environment.h"

namespace sim {

Configuration underExperiment(Configuration configuration) {
    const std::string experiment = environment(channel::kExperimentVariable);
    dim3& grid = configuration.grid;
    if (experiment == channel::kSwapGridAndBlock) {
        std::swap(grid, configuration.block);
    } else if (experiment == channel::kSwapGridAxes) {
        std::swap(grid.x, grid.y);
    } else if (experiment == channel::kSwapBlockAxes) {
        std::swap(configuration.block.x, configuration.block.y);
    } else if (experiment == channel::kSwapBothAxes) {
        std::swap(grid.x, grid.y);
        std::swap(configuration.block.x, configuration.block.y);
    } else if (experiment == channel::kOneMoreBlock) {
        ++grid.x;
        grid.y += configuration.block.y > 1 || grid.y != 1 ? 1 : 0;
    }
    return configuration;
}

bool isSkippedByExperiment(const Configuration& configuration) {
    return isEmpty(configuration) &&
           environment(channel::kExperimentVariable) == channel::kSkipEmptyLaunches;
}

void applyExperiment(Launch& launch, std::uint64_t allowance) {
    // Setting a launch up takes about as long as running this many warp instructions.
    constexpr std::uint64_t kLaunchCost = 2000;
    static std::atomic<std::uint64_t> spent = 0;
    launch.isInStep = environment(channel::kExperimentVariable) == channel::kInStep;
    if (allowance != 0) {
        launch.charge = [allowance](std::uint64_t instructions) {
            if (spent.fetch_add(instructions) + instructions > allowance) {
                _exit(channel::kAllowanceSpentStatus);
            }
        };
        launch.charge(kLaunchCost);
    }
}

}  // namespace sim
