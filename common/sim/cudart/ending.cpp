// What only the end of the program can show: leaks, and output that nobody waited for.
#include <algorithm>
#include <cstdio>
#include <map>

#include "sim/checks/wording.h"
#include "sim/cudart/api.h"
#include "sim/cudart/predicting.h"
#include "sim/report/text.h"

namespace sim {
namespace {

void reportLeaks(Runtime& runtime) {
    std::map<SourceLine, Finding> leaks;
    runtime.memory.forEachLive([&leaks](const Allocation& allocation) {
        const bool isHeld = allocation.kind == Allocation::kDevice ||
                            allocation.kind == Allocation::kManaged ||
                            allocation.kind == Allocation::kPinned;
        if (!isHeld) {
            return;
        }
        const SourceLine where = allocation.allocatedAt.userLine();
        const char* remedy = allocation.isHostMemory() ? "cudaFreeHost"
                             : allocation.isArray      ? "cudaFreeArray"
                                                       : "cudaFree";
        const auto [leak, isNew] = leaks.try_emplace(
            where, Finding{Kind::kLeak, Severity::kWarning, where,
                           concat(capitalized(describe(allocation)), " is never freed."),
                           concat("Call ", remedy, " on it once it is no longer needed.")});
        if (!isNew) {
            ++leak->second.count;
        }
    });
    for (const auto& [where, leak] : leaks) {
        runtime.reporter.report(leak);
    }
}

// A program for several devices usually counts them, and gives up if there is only one.
void suggestMoreDevices(const Runtime& runtime) {
    const bool hasUsedKernel =
        std::any_of(runtime.kernels.begin(), runtime.kernels.end(),
                    [](const auto& kernel) { return !kernel.second.instance.empty(); });
    if (runtime.hasCountedDevices && runtime.devices.size() == 1 && !runtime.kernels.empty() &&
        !hasUsedKernel && !runtime.reporter.isSilent()) {
        std::fputs(
            "The program found one device, and ran none of its kernels. If it needs more, "
            "use simrun --devices 2, or LAB_SIM_DEVICES=2.\n",
            stderr);
    }
}

// After the destructors of the program's own statics, which may free device memory.
[[gnu::destructor]] void atExit() {
    query("exit", [](Runtime& runtime) {
        runtime.finish();
        runtime.reporter.close();
    });
}

}  // namespace

void Runtime::finish() {
    const bool hasUnseenOutput = !printed.empty();
    flushPrinted();
    if (hasUnseenOutput) {
        reporter.report({Kind::kApiMisuse, Severity::kWarning, printedAt.userLine(),
                         "The program ends without waiting for this kernel, so a GPU would lose "
                         "what it prints.",
                         "Call cudaDeviceSynchronize() after the launch."});
    }
    // A program that has met an error leaves early, and its leaks say nothing more.
    if (reporter.errors() == 0 && reporter.unsupported() == 0) {
        reportLeaks(*this);
        suggestMoreDevices(*this);
    }
    reporter.summarize();
    reportProgramPrediction(*this);
}

}  // namespace sim
