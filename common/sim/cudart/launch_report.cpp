#include "sim/cudart/launch_report.h"

#include <algorithm>
#include <utility>

#include "sim/checks/triage.h"

namespace sim {
namespace {

cudaError_t errorOf(Fault fault) {
    switch (fault) {
        case Fault::kNone:
            return cudaSuccess;
        case Fault::kIllegalAddress:
            return cudaErrorIllegalAddress;
        case Fault::kMisalignedAddress:
            return cudaErrorMisalignedAddress;
        case Fault::kIllegalInstruction:
            return cudaErrorIllegalInstruction;
        case Fault::kTrap:
            return cudaErrorLaunchFailure;
        case Fault::kAssert:
            return cudaErrorAssert;
        case Fault::kTimeout:
            return cudaErrorLaunchTimeout;
        case Fault::kUnsupported:
            return cudaErrorNotSupported;
    }
    return cudaErrorUnknown;
}

bool convertsReals(const Program& program, unsigned fromBits, unsigned toBits) {
    for (const Function& function : program.functions) {
        for (const Instruction& instruction : function.code) {
            const Type from = instruction.modifiers.sourceType;
            const Type to = instruction.modifiers.type;
            if (from.isReal() && to.isReal() && from.bits == fromBits && to.bits == toBits) {
                return true;
            }
        }
    }
    return false;
}

// A formula has constants, and so have the library's functions. A sum of products has only its 0.
bool hasDoubleConstant(const Program& program) {
    for (const Function& function : program.functions) {
        const auto isConstant = [&function](RowIndex row) {
            return std::any_of(function.presets.begin(), function.presets.end(),
                               [row](const Preset& preset) {
                                   return preset.row == row && preset.kind == Preset::kConstant &&
                                          preset.value != 0;
                               });
        };
        for (const Instruction& each : function.code) {
            if (each.flops != 0 && each.modifiers.type.bits == 64 &&
                std::any_of(each.inputs.begin(), each.inputs.begin() + each.inputCount,
                            isConstant)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

void reportLaunch(Runtime& runtime, const Kernel& kernel, const Launch& launch, const CallStack& at,
                  Results& results, LaunchLog& log, std::optional<Prediction> prediction) {
    const Program& program = *launch.program;
    const std::size_t findingsBefore = runtime.reporter.findings();
    const bool followsError = runtime.reporter.errors() > 0;
    for (Finding& finding : triage(results.findings.list())) {
        // What an earlier call or kernel failed to write is no second mistake.
        const bool isOfBuffer = finding.memory.rfind("the buffer", 0) == 0 ||
                                finding.memory.find("-byte buffer") != std::string::npos;
        if (followsError && finding.kind == Kind::kUninitializedRead && isOfBuffer) {
            continue;
        }
        // In a library's kernel, the nearest line of the user's is the one that started it.
        if (!finding.where.isUsers()) {
            finding.where = at.userLine();
        }
        finding.kernel = program.kernel().name;
        finding.instance = kernel.instance();
        runtime.reporter.report(finding);
    }
    Profile profile{program.kernel().name,
                    1,
                    launch.grid.count() * launch.block.count(),
                    {},
                    launch.grid.count(),
                    {launch.grid.x, launch.grid.y, launch.grid.z},
                    {launch.block.x, launch.block.y, launch.block.z}};
    profile.instance = kernel.instance();
    if (const ptx::Resources* used = kernel.resources) {
        profile.registers = {used->registers, used->spillStoreBytes, used->spillLoadBytes};
    } else {
        profile.whyNoRegisters = kernel.whyNoResources();
    }
    for (std::size_t site = 0; site < program.sites.size(); ++site) {
        if (results.counters[site].instructions > 0) {
            profile.lines[program.sites[site]] += results.counters[site];
        }
    }
    profile.widensFloats = profile.total().doubleInstructions > 0 &&
                           convertsReals(program, 32, 64) && convertsReals(program, 64, 32) &&
                           hasDoubleConstant(program);
    profile.prediction = std::move(prediction);
    profile.effort = results.effort;
    profile.sampledBlocks = results.sampledBlocks;
    profile.threads = results.sampledBlocks.value_or(launch.grid.count()) * launch.block.count();
    profile.isLibrary = program.isLibrarys();
    // Finding a line of host code is slow, and the grader needs only that of a large launch.
    constexpr std::uint64_t kLargeWork = 256 << 10;
    if (profile.isLibrary && runtime.reporter.isSilent() && results.effort.work >= kLargeWork) {
        profile.callLine = at.userLine().line;
    }
    runtime.reporter.report(profile);
    if (runtime.trace.isOn()) {
        log.isStopped = results.fault != Fault::kNone;
        runtime.trace.add(profile, log, runtime.reporter.findings() > findingsBefore);
    }

    if (results.printed.size() >= Results::kMaxPrintedBytes) {
        results.printed += "\n[The kernel's output is cut off here.]\n";
    }
    runtime.printed = std::move(results.printed);
    runtime.printedErrors = std::move(results.printedErrors);
    runtime.printedAt = at;
    runtime.unseenFault = errorOf(results.fault);
}

}  // namespace sim
