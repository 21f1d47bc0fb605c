#include "sim/cudart/launching.h"

#include <sched.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "sim/cudart/debug_hook.h"
#include "sim/cudart/devices.h"
#include "sim/cudart/experiments.h"
#include "sim/cudart/graphs/actions.h"
#include "sim/cudart/graphs/capture.h"
#include "sim/cudart/kernel.h"
#include "sim/cudart/launch_limits.h"
#include "sim/cudart/launch_report.h"
#include "sim/cudart/nested/family.h"
#include "sim/cudart/occupancy.h"
#include "sim/cudart/predicting.h"
#include "sim/cudart/progress.h"
#include "sim/cudart/sampling.h"
#include "sim/report/channel.h"
#include "sim/report/text.h"
#include "sim/trace/recorder.h"

namespace sim {
namespace {

constexpr std::uint64_t kMaxDefaultWorkers = 8;
constexpr std::uint64_t kMaxWorkers = 256;

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    if (text == nullptr || *text == '\0') {
        return otherwise;
    }
    std::uint64_t value = 0;
    const char* end = text + std::strlen(text);
    if (std::from_chars(text, end, value).ptr != end || value == 0) {
        std::fprintf(stderr, "%s is \"%s\". Set it to a whole number above 0.\n", name, text);
        std::exit(2);
    }
    return value;
}

std::uint64_t usableCores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Launch prepare(Runtime& runtime, const Program& program, const Configuration& configuration,
               void** arguments) {
    Launch launch;
    launch.program = &program;
    launch.grid = {configuration.grid.x, configuration.grid.y, configuration.grid.z};
    launch.block = {configuration.block.x, configuration.block.y, configuration.block.z};
    launch.dynamicSharedBytes = static_cast<std::uint32_t>(configuration.sharedBytes);
    launch.parameters.resize(program.parameterBytes);
    for (std::size_t i = 0; i < program.parameters.size(); ++i) {
        const Placement& parameter = program.parameters[i];
        std::memcpy(launch.parameters.data() + parameter.offset, (&result(arguments))[i],
                    parameter.size);
    }
    launch.memory = &runtime.memory;
    launch.reachableDevices = runtime.presentDevice().peers | 1U << thisThread().device;
    launch.multiprocessors = multiprocessorsInUse();
    launch.textures = &runtime.textures;
    launch.heapBytes = runtime.limit(cudaLimitMallocHeapSize);
    launch.stackBytes = runtime.limit(cudaLimitStackSize);
    const std::uint64_t budget = setting("LAB_SIM_BUDGET", 0);
    launch.instructionBudget = budget != 0 ? budget : setting("LAB_SIM_PATIENCE", kDefaultBudget);
    launch.overtime = budget != 0 ? Launch::Overtime::kFails : Launch::Overtime::kGoesOn;
    applyExperiment(launch, setting(channel::kAllowanceVariable, 0));
    const std::uint64_t workers =
        setting("LAB_SIM_THREADS", std::min(usableCores(), kMaxDefaultWorkers));
    // malloc changes the table of allocations, which workers read without a lock.
    const bool isSerial = program.usesHeap || runtime.trace.isOn();
    launch.workers = isSerial ? 1 : static_cast<unsigned>(std::min(workers, kMaxWorkers));
    return launch;
}

// While it lives, findings call each buffer by the first parameter that points into it.
class BufferNames {
public:
    explicit BufferNames(const Launch& launch) {
        const Program& program = *launch.program;
        for (std::size_t i = 0; i < program.parameterNames.size(); ++i) {
            const Placement& parameter = program.parameters[i];
            std::uint64_t word = 0;
            for (std::size_t at = 0; at + sizeof word <= parameter.size; at += sizeof word) {
                std::memcpy(&word, &launch.parameters[parameter.offset + at], sizeof word);
                Allocation* allocation = launch.memory->near(word);
                if (allocation != nullptr && allocation->passedAs.empty()) {
                    allocation->passedAs =
                        (parameter.size > sizeof word ? "of " : "") + program.parameterNames[i];
                    named_.push_back(allocation);
                }
            }
        }
    }
    BufferNames(const BufferNames&) = delete;
    BufferNames& operator=(const BufferNames&) = delete;
    ~BufferNames() {
        for (Allocation* allocation : named_) {
            allocation->passedAs.clear();
        }
    }

private:
    std::vector<Allocation*> named_;
};

// What grid.sync() counts in: a size, and the counter.
Allocation& makeGridBarrier(Runtime& runtime, const Kernel& kernel, const Launch& launch) {
    const std::uint64_t room =
        std::uint64_t{launch.multiprocessors} *
        blocksPerMultiprocessor(kernel, launch.block.count(), launch.dynamicSharedBytes);
    if (launch.grid.count() > room) {
        complain(Kind::kUnsupported, Severity::kWarning,
                 concat("needs ", launch.grid.count(),
                        " blocks at once, and the simulated device holds ", room, "."),
                 "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor, so that it "
                 "fits any device.");
        fail(cudaErrorCooperativeLaunchTooLarge);
    }
    Allocation* barrier = runtime.memory.allocate(Allocation::kVariable, 2 * sizeof(std::uint32_t));
    if (barrier == nullptr) {
        fail(cudaErrorMemoryAllocation);
    }
    std::memset(barrier->bytes.get(), 0, barrier->size);
    barrier->name = "behind grid.sync()";
    return *barrier;
}

void execute(Runtime& runtime, const Kernel& kernel, Launch& launch, const Operation& operation,
             Allocation* barrier) {
    runtime.flushPrinted();
    const std::unique_ptr<timing::RecordedLaunch> predicted = beginPrediction(kernel, launch);
    SampledLaunch sampled(runtime, launch, operation, predicted && predicted->isKnown());
    // Opening and closing a large managed buffer takes far longer than a launch that is skipped.
    if (!sampled.isSkipped()) {
        runtime.hostGuard.open();
    }
    LaunchLog log(launch);
    const Checks::Wrap record = [&](Block& block, std::unique_ptr<Observer> checks) {
        if (predicted) {
            checks = predicted->record(block, std::move(checks));
        }
        return runtime.trace.isOn() ? makeRecorder(block, std::move(checks), log)
                                    : std::move(checks);
    };
    Results results;
    {
        const BufferNames names(launch);
        if (debugLaunch != nullptr) {
            debugLaunch(runtime, kernel, launch, operation);
        }
        Progress progress(operation.name, launch);
        launch.showProgress = [&](double done) {
            if (!runtime.reporter.isSilent()) {
                progress.show(done);
            }
        };
        results = sampled.run(record);
    }
    sampled.conclude(results);
    if (barrier != nullptr) {
        runtime.free(*barrier);
    }
    std::optional<Prediction> prediction;
    if (predicted) {
        timing::RecordedLaunch::Ending ending{
            {}, sampled.fault(), sampled.isSkipped(), sampled.readsGuesses()};
        runtime.memory.forEachLive(
            [&ending](const Allocation& each) { ending.buffers.push_back(&each); });
        prediction = predicted->conclude(operation, results, ending);
    }
    reportLaunch(runtime, kernel, launch, operation.issuedAt, results, log, std::move(prediction));
}

}  // namespace

void enqueueKernel(Runtime& runtime, const void* standIn, const Configuration& configuration,
                   void** arguments) {
    const Kernel kernel(runtime, standIn);
    checkLimits(kernel, configuration);
    if (runtime.unseenFault != cudaSuccess) {
        return;  // A GPU would never get to it.
    }
    Launch launch = prepare(runtime, kernel.program, configuration, arguments);
    Allocation* barrier =
        configuration.isCooperative ? &makeGridBarrier(runtime, kernel, launch) : nullptr;
    if (barrier != nullptr) {
        launch.gridBarrier = barrier->address;
    }
    runtime.queue.submit(
        {kernel.instance(), configuration.at, &kernel.program, launch.grid, launch.block},
        configuration.stream,
        [&runtime, kernel, launch, barrier](const Operation& operation) mutable {
            if (!kernel.program.usesHeap) {
                execute(runtime, kernel, launch, operation, barrier);
                return;
            }
            const auto prepareChild = [&runtime](const Program& program, const Configuration& shape,
                                                 void** values) {
                return prepare(runtime, program, shape, values);
            };
            const auto run = [&](const Kernel& each, Launch& grid, const Operation& as) {
                execute(runtime, each, grid, as, &as == &operation ? barrier : nullptr);
            };
            runWithDescendants(runtime, {kernel, launch}, operation, {prepareChild, run});
        });
}

cudaError_t launchKernel(const void* standIn, const Configuration& asked, void** arguments) {
    const Configuration configuration = underExperiment(asked);
    if (isSkippedByExperiment(configuration)) {
        return cudaSuccess;
    }
    return api("The launch", [&](Runtime& runtime) {
        runtime.presentCallAt = configuration.at;
        refuseStreamOfOtherDevice(runtime, configuration.stream);
        if (!isCapturing(runtime, configuration.stream)) {
            enqueueKernel(runtime, standIn, configuration, arguments);
            return;
        }
        try {
            enqueueOrCapture(runtime, configuration.stream,
                             kernelAction(runtime, standIn, configuration, arguments));
        } catch (const cudaError_t) {
            runtime.settingsOf(configuration.stream).captured.capture->state =
                Capture::kInvalidated;
            throw;
        }
    });
}

}  // namespace sim
