// The predicted timeline of the whole program: what goes into it, and its report.
#include <algorithm>
#include <array>
#include <utility>

#include "sim/cudart/predictor.h"
#include "sim/report/text.h"

namespace sim {
namespace {

using timing::Task;

struct Totals {
    double all = 0;
    double kernels = 0;  // with the memsets and the copies within the device
    double link = 0;
};

Totals totalsOf(const std::vector<Task>& tasks, const timing::Gpu& gpu) {
    Totals totals;
    for (const Task& task : tasks) {
        const bool crossesLink = task.kind == Task::kToDevice || task.kind == Task::kToHost;
        (crossesLink ? totals.link : totals.kernels) += timing::microsecondsAlone(task, gpu);
        totals.all = std::max(totals.all, task.kind == Task::kOther ? 0 : task.end);
    }
    totals.all += gpu.eventMicroseconds;
    totals.kernels += gpu.eventMicroseconds;
    return totals;
}

std::vector<std::string> timelineOf(const std::vector<Task>& tasks) {
    constexpr std::size_t kMostListed = 4096;
    constexpr std::array kKindNames{"kernel", "memset", "to_device", "to_host", "on_device"};
    std::vector<std::string> listed;
    for (const Task& task : tasks) {
        if (task.kind == Task::kOther || listed.size() == kMostListed) {
            continue;
        }
        JsonObject object;
        object.text("kind", kKindNames[task.kind]).text("name", task.name);
        object.number("stream", task.stream).real("start", task.start);
        object.real("microseconds", task.end - task.start);
        if (task.kind != Task::kKernel) {
            object.number("bytes", task.bytes).flag("pageable", task.isPageable);
        }
        listed.push_back(object.str());
    }
    return listed;
}

// Null unless what happens now belongs on the timeline.
Predictor* timelineKeeper() {
    Predictor* predictor = Predictor::get();
    return predictor != nullptr && predictor->isTimelineOpen ? predictor : nullptr;
}

}  // namespace

void describeNextTransfer(const Rectangle& to, const Rectangle& from) {
    Predictor* predictor = timelineKeeper();
    if (predictor == nullptr) {
        return;
    }
    const auto isOnDevice = [](const Rectangle& side) {
        return side.allocation != nullptr && !side.allocation->isHostMemory();
    };
    const bool isFill = from.width == 0;
    Task& task = predictor->nextTransfer;
    if (isOnDevice(to)) {
        task.kind = isFill ? Task::kMemset : isOnDevice(from) ? Task::kOnDevice : Task::kToDevice;
    } else {
        task.kind = isOnDevice(from) ? Task::kToHost : Task::kOther;
    }
    task.bytes = to.width * to.rows;
    task.isPageable = to.allocation == nullptr || (!isFill && from.allocation == nullptr);
    if (task.kind == Task::kMemset || task.kind == Task::kOnDevice) {
        predictor->l2.noteWritten({(to.allocation->address + to.offset) / timing::kLineBytes,
                                   (task.bytes + timing::kLineBytes - 1) / timing::kLineBytes});
    }
}

void noteIssued(const Operation& operation) {
    if (Predictor* predictor = timelineKeeper()) {
        Task task = std::exchange(predictor->nextTransfer, {});
        task.kind = operation.program != nullptr ? Task::kKernel : task.kind;
        task.name = operation.name;
        task.stream = operation.stream;
        task.isOfGraph = operation.family != nullptr;
        predictor->schedule.issue(std::move(task), operation.ticket, operation.follows);
    }
}

void noteHostWait(const Clock& clock) {
    if (Predictor* predictor = timelineKeeper()) {
        predictor->schedule.hostWaits(clock);
    }
}

void noteLibraryWork(const char* routine) {
    if (Predictor* predictor = timelineKeeper(); predictor && predictor->whyNoTotal.empty()) {
        predictor->whyNoTotal = concat("The simulator does not run the kernels of ", routine,
                                       ", so it cannot time them.");
    }
}

void reportProgramPrediction(Runtime& runtime) {
    Predictor* predictor = Predictor::get();
    if (predictor == nullptr || std::exchange(predictor->isReported, true)) {
        return;
    }
    const timing::Gpu& gpu = predictor->gpu;
    const std::vector<Task>& tasks = predictor->schedule.playOut();
    const Totals totals = totalsOf(tasks, gpu);
    JsonObject object;
    object.text("gpu", gpu.id).text("name", gpu.name).flag("measured", gpu.isMeasured);
    object.flag("sampled", predictor->isSampled).real("sms", gpu.sms);
    object.real("peak_gflops", 2 * gpu.fp32Lanes * gpu.sms * gpu.clockMegahertz / 1000);
    object.real("peak_gbytes_per_second", gpu.dramGigabytes());
    std::string text = predictor->whyNoTotal;
    if (text.empty()) {
        object.real("microseconds", totals.all).real("kernel_microseconds", totals.kernels);
        text = concat(durationText(totals.all), " on the ", gpu.name,
                      ", without the host's own code.");
        if (totals.link > 0) {
            text +=
                concat(" Alone, its work on the device would take ", durationText(totals.kernels),
                       ", and its copies to and from the host ", durationText(totals.link), ".");
        }
    } else {
        object.text("unavailable", text);
    }
    if (!gpu.isMeasured) {
        text += " This GPU's figures come from data sheets, and are unchecked.";
    }
    runtime.reporter.reportPrediction(object.array("timeline", timelineOf(tasks)),
                                      tasks.empty() ? "" : text);
}

}  // namespace sim

extern "C" {

// docs/maintainer/prediction.md describes these two.
void labSimStartTimeline() {
    // The benchmark's timer holds the device up for so long while the host queues the work.
    constexpr double kHeadStartMicroseconds = 50;
    sim::query(__func__, [](sim::Runtime&) {
        if (sim::Predictor* predictor = sim::Predictor::get()) {
            predictor->schedule = sim::timing::Schedule(predictor->gpu, kHeadStartMicroseconds);
            predictor->l2.clear();
            predictor->whyNoTotal.clear();
            predictor->isSampled = false;
            predictor->isTimelineOpen = true;
        }
    });
}

double labSimStopTimeline() {
    double microseconds = -1;
    sim::query(__func__, [&microseconds](sim::Runtime&) {
        if (sim::Predictor* predictor = sim::Predictor::get()) {
            predictor->isTimelineOpen = false;
            if (predictor->whyNoTotal.empty()) {
                microseconds = sim::totalsOf(predictor->schedule.playOut(), predictor->gpu).all;
            }
        }
    });
    return microseconds;
}

}  // extern "C"
