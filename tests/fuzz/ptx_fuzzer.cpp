// A libFuzzer target for the PTX parser, and for all that follows it: whatever parses is decoded
// and run with every check on. Any text may give a ParseError or findings, but never a crash.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "sim/checks/checks.h"
#include "sim/exec/device.h"
#include "sim/exec/link/image.h"

namespace {

constexpr std::uint64_t kBufferBytes = 4096;

// Every parameter points at the one buffer.
void run(const sim::Program& program, sim::DeviceMemory& memory) {
    const std::uint64_t buffer = memory.allocate(sim::Allocation::kDevice, kBufferBytes)->address;
    sim::Launch launch;
    launch.program = &program;
    launch.grid.x = 2;
    launch.block.x = 34;
    launch.dynamicSharedBytes = 64;
    launch.parameters.resize(program.parameterBytes);
    for (const sim::Placement& parameter : program.parameters) {
        if (parameter.size == sizeof buffer) {
            std::memcpy(&launch.parameters[parameter.offset], &buffer, sizeof buffer);
        }
    }
    launch.memory = &memory;
    launch.heapBytes = kBufferBytes;
    launch.instructionBudget = 500;
    launch.showProgress = [](std::uint64_t) {};
    sim::Checks checks;
    checks.run(launch, *checks.timeline.issue({"kernel", {}, &program, launch.grid, launch.block},
                                              sim::Timeline::kDefaultStream));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        sim::ptx::Module module = sim::ptx::parse({reinterpret_cast<const char*>(data), size});
        const auto isLarge = [](const auto& entry) { return entry.second.size > kBufferBytes; };
        if (std::any_of(module.variables.begin(), module.variables.end(), isLarge)) {
            return 0;
        }
        sim::DeviceMemory memory;
        sim::Image image(std::move(module), memory);
        for (const auto& [name, function] : image.module().functions) {
            const sim::Program* program = image.kernel(name);
            if (program != nullptr && program->staticSharedBytes <= sim::device::kSharedBytes) {
                run(*program, memory);
            }
        }
    } catch (const sim::ptx::ParseError&) {
        return 0;
    }
    return 0;
}
