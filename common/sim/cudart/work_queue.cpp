#include "sim/cudart/work_queue.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "sim/cudart/api.h"
#include "sim/cudart/predicting.h"
#include "sim/report/text.h"

namespace sim {
namespace {

thread_local bool isRunningHostFunction = false;

JsonObject toJson(const Operation& operation, const Timeline& timeline) {
    std::vector<std::string> overlaps;
    for (const auto& [stream, ticket] : timeline.firstOverlapping(operation)) {
        overlaps.push_back(concat("[", stream, ", ", ticket, "]"));
    }
    JsonObject object;
    object.text("name", operation.name).number("stream", operation.stream);
    object.number("ticket", operation.ticket).array("overlaps_from", overlaps);
    object.number("threads", operation.program == nullptr
                                 ? 0
                                 : operation.grid.count() * operation.block.count());
    object.number("bytes_to_device", operation.bytesToDevice);
    return object.number("bytes_to_host", operation.bytesToHost);
}

}  // namespace

bool WorkQueue::isInHostFunction() {
    return isRunningHostFunction;
}

bool WorkQueue::submit(Operation operation, cudaStream_t stream, Work work) {
    Timeline& timeline = runtime_.checks.timeline;
    if (!held_.empty()) {
        tryToFinish(timeline.record(runtime_.streamOf(stream)));
    }
    operation.family = runtime_.settingsOf(stream).family;
    Operation& enqueued = timeline.enqueue(std::move(operation), runtime_.streamOf(stream));
    if (predictor() != nullptr) {
        predictor()->noteIssued(enqueued);
    }
    if (runtime_.reporter.reportsOperations) {
        runtime_.reporter.reportOperation(toJson(enqueued, timeline));
    }
    if (!held_.empty() && !timeline.hasStarted(enqueued.follows)) {
        held_[enqueued.stream].push_back({&enqueued, std::move(work)});
        return false;
    }
    carryOut(enqueued, work);
    return true;
}

void WorkQueue::submitHostFunction(cudaStream_t stream, HostFunction function) {
    Operation& operation = runtime_.checks.timeline.enqueue(
        {runtime_.presentCall, runtime_.callSite()}, runtime_.streamOf(stream));
    Instant startBy = std::chrono::steady_clock::now();
    if (startsAtOnce_.count(operation.issuedAt) == 0) {
        startBy += kPatience;
    }
    held_[operation.stream].push_back({&operation, {}, std::move(function), startBy});
    advance();
}

void WorkQueue::finish(const Clock& clock) {
    if (held_.empty()) {
        return;
    }
    want(clock);
    sleepUntil([&] { return runtime_.checks.timeline.hasStarted(clock); }, std::nullopt);
}

bool WorkQueue::tryToFinish(const Clock& clock) {
    const auto isDone = [&] { return runtime_.checks.timeline.hasStarted(clock); };
    if (!want(clock)) {
        return isDone();
    }
    if (sleepUntil(isDone, std::chrono::steady_clock::now() + kPatience)) {
        return true;
    }
    for (const auto& [stream, line] : held_) {
        if (line.front().hasThread && Timeline::covers(clock, *line.front().operation)) {
            isSlow_.insert(line.front().operation->issuedAt);
        }
    }
    return false;
}

// Lets the host functions up to the clock start. Returns whether none of them is known to be slow.
bool WorkQueue::want(const Clock& clock) {
    bool areQuick = true;
    for (const auto& [stream, line] : held_) {
        const Operation& first = *line.front().operation;
        if (Timeline::covers(clock, first)) {
            wanted_[stream] = std::max(wanted_[stream], clock.at(stream));
            areQuick = areQuick && isSlow_.count(first.issuedAt) == 0;
        }
    }
    changed_.notify_all();
    return areQuick;
}

// Leaves the present call's frame for as long as it sleeps, since other threads enter theirs.
bool WorkQueue::sleepUntil(const std::function<bool()>& isDone, std::optional<Instant> deadline) {
    if (isDone()) {
        return true;
    }
    const char* call = std::exchange(runtime_.presentCall, nullptr);
    const std::optional<CallStack> callAt = std::exchange(runtime_.presentCallAt, std::nullopt);
    if (deadline) {
        changed_.wait_until(runtime_.mutex, *deadline, isDone);
    } else {
        changed_.wait(runtime_.mutex, isDone);
    }
    runtime_.presentCall = call;
    runtime_.presentCallAt = callAt;
    return isDone();
}

void WorkQueue::carryOut(Operation& operation, const Work& work) {
    if (!runtime_.checks.timeline.start(operation)) {
        refuseUnsupported(
            "would take the program past 2^32 blocks, more than the simulator can run.");
    }
    // A kernel opens the pages itself, since sampling may skip it.
    if (operation.program == nullptr) {
        runtime_.hostGuard.open();
    }
    // A GPU never gets to what follows a kernel's fault.
    if (runtime_.unseenFault == cudaSuccess) {
        work(operation);
    }
}

// Of the operations that nothing holds up any longer, the one that was enqueued first.
WorkQueue::Held* WorkQueue::nextReady() {
    Held* next = nullptr;
    for (auto& [stream, line] : held_) {
        Held& first = line.front();
        if (!first.hasThread && runtime_.checks.timeline.hasStarted(first.operation->follows) &&
            (next == nullptr || first.operation->ticket < next->operation->ticket)) {
            next = &first;
        }
    }
    return next;
}

void WorkQueue::dropFirst(StreamId stream) {
    std::deque<Held>& line = held_.at(stream);
    line.pop_front();
    if (line.empty()) {
        held_.erase(stream);
        wanted_.erase(stream);
    }
}

void WorkQueue::advance() {
    while (Held* held = nextReady()) {
        Operation& operation = *held->operation;
        if (held->function) {
            held->hasThread = true;
            std::thread([this, held] { runHostFunction(*held); }).detach();
            continue;
        }
        query(operation.name.c_str(), [&](Runtime& runtime) {
            runtime.presentCallAt = operation.issuedAt;
            carryOut(operation, held->work);
        });
        dropFirst(operation.stream);
    }
}

void WorkQueue::runHostFunction(Held& held) {
    constexpr const char* kName = "A host function";
    Operation& operation = *held.operation;
    cudaError_t status = cudaSuccess;
    query(kName, [&](Runtime& runtime) {
        if (!sleepUntil([&] { return Timeline::covers(wanted_, operation); }, held.startBy)) {
            startsAtOnce_.insert(operation.issuedAt);
        }
        runtime.checks.timeline.hostWaits(operation.follows);
        runtime.hostGuard.open();
        runtime.flushPrinted();
        status = runtime.unseenFault;
    });

    isRunningHostFunction = true;
    held.function(status);
    isRunningHostFunction = false;

    query(kName, [&](Runtime& runtime) {
        runtime.checks.timeline.start(operation);
        dropFirst(operation.stream);
        advance();
        changed_.notify_all();
    });
}

}  // namespace sim
