// A kernel's name, registers and attributes.
#include "sim/cudart/kernel.h"

#include <dlfcn.h>

#include <algorithm>
#include <set>
#include <utility>

#include "sim/cudart/capability.h"
#include "sim/exec/device.h"
#include "sim/report/kernel_name.h"
#include "sim/report/printing.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// CUDA 13 changed the code for a function that is no kernel.
constexpr cudaError_t kNoKernel =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;

Symbol& symbolOf(Runtime& runtime, const void* standIn) {
    const auto found = runtime.kernels.find(standIn);
    if (found == runtime.kernels.end()) {
        refuse(kNoKernel, "gets something that is not a kernel.",
               "Pass the name of a __global__ function.");
    }
    return found->second;
}

const Program& programOf(Runtime& runtime, const Symbol& symbol) {
    const Program* program = runtime.imageOf(*symbol.module).kernel(symbol.name);
    if (program == nullptr) {
        refuseUnsupported(concat("needs ", plainName(symbol.name),
                                 ", which is not in the PTX that the simulator runs."));
    }
    return *program;
}

// Logs of ptxas are looked for beside the program, and then in a cache beside the simulator.
std::vector<std::filesystem::path> logFolders() {
    std::error_code ignored;
    std::vector folders{ptx::logsBeside(std::filesystem::read_symlink("/proc/self/exe", ignored))};
    if (Dl_info library{}; dladdr(&kNoKernel, &library) != 0) {
        folders.push_back(std::filesystem::path(library.dli_fname).replace_filename("ptxas"));
    }
    return folders;
}

const ptx::Resources* resourcesOf(const Symbol& symbol) {
    std::optional<ptx::Assembly>& assembly = symbol.module->assembly;
    if (!assembly) {
        assembly = assembleFiles(ptx::embeddedPtx(symbol.module->fatBinary, capability().number),
                                 capability().number);
    }
    const auto found = assembly->kernels.find(symbol.name);
    return found == assembly->kernels.end() ? nullptr : &found->second;
}

// Kernels that no spelling tells apart, such as static ones of two files, are numbered in the order
// of their first use. A template that two files instantiate alike is one kernel.
std::string instanceOf(const Runtime& runtime, const Symbol& symbol) {
    std::vector<std::string> mangled;
    std::set<std::string> taken;
    for (const auto& [standIn, other] : runtime.kernels) {
        if (!other.instance.empty() && other.name == symbol.name &&
            other.declaredAt == symbol.declaredAt) {
            return other.instance;
        }
        mangled.push_back(other.name);
        taken.insert(other.instance);
    }
    const std::string name = instanceName(symbol.name, mangled);
    std::string numbered = name;
    for (int number = 2; taken.count(numbered) != 0; ++number) {
        numbered = concat(name, " #", number);
    }
    return numbered;
}

}  // namespace

ptx::Assembly assembleFiles(const std::vector<ptx::Embedded>& files, unsigned capability) {
    ptx::Assembly all;
    for (const ptx::Embedded& file : files) {
        ptx::Assembly part =
            ptx::assemble(file, capability, ptx::findPtxas(TOOLKIT_CUDART), logFolders());
        if (part.kernels.empty() || all.failure.empty()) {
            all.failure = part.failure;
        }
        all.kernels.merge(part.kernels);
    }
    return all;
}

Kernel::Kernel(Runtime& runtime, const void* standIn)
    : symbol(symbolOf(runtime, standIn)),
      program(programOf(runtime, symbol)),
      resources(resourcesOf(symbol)) {
    if (!symbol.instance.empty()) {
        return;
    }
    symbol.declaredAt = program.sites[0];
    symbol.instance = instanceOf(runtime, symbol);
    if (resources == nullptr && !runtime.reporter.isSilent() &&
        !std::exchange(symbol.module->isMissingRegistersNoted, true)) {
        printNote(concat("The registers of ", instance(), " are unknown, since ", whyNoResources(),
                         ". So numRegs is 0, and neither occupancy nor the check of a launch takes "
                         "registers into account. LAB_SIM_PTXAS names the ptxas to use."));
    }
}

// A multiprocessor's registers lie in four equal parts. Each warp takes all of its own from one
// part, in units of 256. So 168 registers a thread are 5,376 a warp, three warps fit in a part of
// 16,384, and a block can have 12 warps.
std::uint32_t Kernel::maxThreadsByRegisters() const {
    constexpr std::uint32_t kParts = 4;
    constexpr std::uint32_t kUnit = 256;
    if (resources == nullptr || resources->registers == 0) {
        return device::kMaxBlockThreads;
    }
    const std::uint32_t ofWarp = (resources->registers * kWarpSize + kUnit - 1) / kUnit * kUnit;
    const std::uint32_t warps = device::kMultiprocessorRegisters / kParts / ofWarp * kParts;
    return std::min(warps * kWarpSize, device::kMaxBlockThreads);
}

cudaFuncAttributes Kernel::attributes() const {
    std::uint64_t maxThreads = maxThreadsByRegisters();
    if (program.maxThreads != 0) {
        maxThreads = std::min(maxThreads, program.maxThreads);
    }
    cudaFuncAttributes all{};
    all.sharedSizeBytes = program.staticSharedBytes;
    all.localSizeBytes = resources != nullptr ? resources->stackBytes : program.kernel().localBytes;
    all.maxThreadsPerBlock = static_cast<int>(maxThreads);
    all.numRegs = resources != nullptr ? static_cast<int>(resources->registers) : 0;
    all.binaryVersion = static_cast<int>(capability().number);
    all.ptxVersion = static_cast<int>(symbol.module->ptxCapability);
    all.maxDynamicSharedSizeBytes = static_cast<int>(maxDynamicSharedBytes());
    all.preferredShmemCarveout = symbol.sharedCarveout;
    return all;
}

std::uint32_t Kernel::maxDynamicSharedBytes() const {
    return symbol.maxDynamicSharedBytes.value_or(
        device::kSharedBytes - std::min(device::kSharedBytes, program.staticSharedBytes));
}

}  // namespace sim

using namespace sim;  // NOLINT(google-build-using-namespace)

extern "C" {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
    return api(__func__,
               [&](Runtime& runtime) { result(attr) = Kernel(runtime, func).attributes(); });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
    return api(__func__, [&](Runtime& runtime) {
        const Kernel kernel(runtime, func);
        if (attr == cudaFuncAttributePreferredSharedMemoryCarveout) {
            if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared) {
                refuse(cudaErrorInvalidValue, concat("gets a carveout of ", value, "."),
                       "Give a percentage from 0 to 100, or -1 for the default.");
            }
            kernel.symbol.sharedCarveout = value;
            return;
        }
        if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize) {
            refuseUnsupported(
                concat("sets attribute ", static_cast<int>(attr), ", which the simulator lacks."));
        }
        const std::int64_t total = std::int64_t{value} + kernel.program.staticSharedBytes;
        if (value >= 0 && total > capability().sharedBytesOptIn &&
            total <= device::kSharedBytesOfAnyGpu) {
            refuseUnsupported(concat("asks for ", total,
                                     " bytes of shared memory, which takes capability 9.0: set "
                                     "LAB_SIM_CAPABILITY=9.0."));
        }
        if (value < 0 || total > capability().sharedBytesOptIn) {
            refuse(cudaErrorInvalidValue,
                   concat("asks for ", total, " bytes of shared memory, and a block can have ",
                          capability().sharedBytesOptIn, "."),
                   "Use smaller tiles; cudaDevAttrMaxSharedMemoryPerBlockOptin gives the limit.");
        }
        kernel.symbol.maxDynamicSharedBytes = value;
    });
}

cudaError_t cudaFuncGetName(const char** name, const void* func) {
    return api(__func__,
               [&](Runtime& runtime) { result(name) = symbolOf(runtime, func).name.c_str(); });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache /*cacheConfig*/) {
    return api(__func__, [&](Runtime& runtime) { const Kernel kernel(runtime, func); });
}

}  // extern "C"
