// A kernel as the runtime's functions find it.
#pragma once

#include "sim/cudart/api.h"

namespace sim {

// What ptxas makes of the files of one module, for a device of that capability.
ptx::Assembly assembleFiles(const std::vector<ptx::Embedded>& files, unsigned capability);

struct Kernel {
    // Takes the address of the kernel's stand-in on the host.
    Kernel(Runtime& runtime, const void* standIn);

    // As "reduce<256>". No two kernels of a program have the same.
    [[nodiscard]] const std::string& instance() const { return symbol.instance; }
    // Why `resources` is null.
    [[nodiscard]] const std::string& whyNoResources() const {
        return symbol.module->assembly->failure;
    }

    // The largest block that its registers leave room for.
    [[nodiscard]] std::uint32_t maxThreadsByRegisters() const;
    [[nodiscard]] std::uint32_t maxDynamicSharedBytes() const;
    [[nodiscard]] cudaFuncAttributes attributes() const;

    Symbol& symbol;
    const Program& program;
    const ptx::Resources* resources;  // from ptxas; null when they cannot be had
};

}  // namespace sim
