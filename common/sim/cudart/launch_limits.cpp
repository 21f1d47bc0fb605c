#include "sim/cudart/launch_limits.h"

#include <algorithm>

#include "sim/cudart/capability.h"
#include "sim/exec/device.h"
#include "sim/report/text.h"

namespace sim {
namespace {

// CUDA 13 changed the code for a grid or block that the device cannot have.
constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

std::string shapeOf(const dim3& size) {
    if (size.y == 1 && size.z == 1) {
        return concat(size.x);
    }
    return concat(size.x, " x ", size.y, size.z == 1 ? "" : concat(" x ", size.z));
}

// The launch does not say why a side is 0, so each remedy comes with its condition.
std::string adviceOnEmptyLaunch(const dim3& grid, const dim3& block) {
    const bool hasThreads = std::min({block.x, block.y, block.z}) > 0;
    const dim3& empty = hasThreads ? grid : block;
    return concat("If there is nothing to do, skip the launch.",
                  hasThreads ? " If the number of blocks comes from a division, round it up, as in "
                               "(n + threads - 1) / threads."
                             : " Otherwise give a block at least one thread.",
                  std::min(empty.y, empty.z) == 0 ? " A side that is not used must be 1." : "");
}

std::string describeRegisters(const Kernel& kernel, std::uint64_t threads) {
    const std::uint64_t needed = threads * kernel.resources->registers;
    return concat("it uses ", kernel.resources->registers, " registers a thread (by ptxas, for sm_",
                  capability().number, "), so a block of ", threads, " threads needs ", needed,
                  ", and a multiprocessor (SM) has ", device::kMultiprocessorRegisters, ".",
                  needed <= device::kMultiprocessorRegisters
                      ? " That is too few, as registers are given out 8 a thread and 4 warps at a "
                        "time."
                      : "");
}

}  // namespace

bool isEmpty(const Configuration& configuration) {
    const dim3& grid = configuration.grid;
    const dim3& block = configuration.block;
    return std::min({grid.x, grid.y, grid.z, block.x, block.y, block.z}) == 0;
}

void checkLimits(const Kernel& kernel, const Configuration& configuration) {
    const auto reject = [&](cudaError_t code, const std::string& what, const std::string& advice) {
        Finding finding{
            Kind::kInvalidLaunch, Severity::kError,
            configuration.lineInKernel ? *configuration.lineInKernel : configuration.at.userLine(),
            concat("The kernel does not run: ", what), advice};
        finding.kernel = kernel.program.kernel().name;
        finding.instance = kernel.instance();
        Runtime::get().reporter.report(finding);
        fail(code);
    };
    const dim3& grid = configuration.grid;
    const dim3& block = configuration.block;
    const auto launched = [&] {
        return concat("it is launched with ", shapeOf(grid), " blocks of ", shapeOf(block),
                      " threads.");
    };
    if (isEmpty(configuration)) {
        reject(kBadShape, launched(), adviceOnEmptyLaunch(grid, block));
    }
    if (std::max({grid.x, grid.y, grid.z, block.x, block.y, block.z}) > device::kMaxGridWidth) {
        reject(kBadShape, concat(launched(), " No side may be over 2^31 - 1."),
               "Check how that number is worked out: a negative one wraps round to this size.");
    }
    const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
    if (std::max(block.x, block.y) > device::kMaxBlockThreads || block.z > device::kMaxBlockDepth ||
        threads > device::kMaxBlockThreads) {
        reject(kBadShape,
               concat("a block has ", shapeOf(block),
                      " threads, and the limit is 1024 in all and 64 along z."),
               "Use more blocks of fewer threads; the grid comes first in <<<grid, block>>>.");
    }
    if (std::max(grid.y, grid.z) > device::kMaxGridHeight) {
        reject(kBadShape,
               concat("the grid has ", shapeOf(grid),
                      " blocks, and the limit is 2^31 - 1 along x, and 65535 along y and z."),
               "Put the long axis on x, or let each block loop over several pieces.");
    }
    if (kernel.program.maxThreads != 0 && threads > kernel.program.maxThreads) {
        reject(cudaErrorInvalidValue,
               concat("a block has ", threads, " threads, and its __launch_bounds__ allow ",
                      kernel.program.maxThreads, "."),
               "Make the two agree.");
    }
    if (const std::vector<std::uint64_t>& required = kernel.program.requiredBlock;
        !required.empty() && required != std::vector<std::uint64_t>{block.x, block.y, block.z}) {
        if (threads == 1) {  // A GPU accepts this one shape besides.
            refuseUnsupported("leaves the block's shape to the kernel's .reqntid.");
        }
        reject(cudaErrorInvalidValue,
               concat("a block has ", shapeOf(block), " threads, and its .reqntid requires ",
                      required[0], " x ", required[1], " x ", required[2], "."),
               "Make the two agree.");
    }
    if (kernel.program.staticSharedBytes > device::kSharedBytes) {
        reject(cudaErrorInvalidPtx,
               concat("its __shared__ arrays take ", kernel.program.staticSharedBytes,
                      " bytes, and the limit is ", device::kSharedBytes, "."),
               "Use smaller tiles.");
    }
    if (configuration.sharedBytes > kernel.maxDynamicSharedBytes()) {
        reject(cudaErrorInvalidValue,
               concat("it is given ", configuration.sharedBytes,
                      " bytes of dynamic shared memory, and may have ",
                      kernel.maxDynamicSharedBytes(), "."),
               "It is the size for one block. If a block does need this much, "
               "cudaFuncSetAttribute raises the limit, as far as the device allows.");
    }
    if (threads > kernel.maxThreadsByRegisters()) {
        reject(configuration.isCooperative ? cudaErrorCooperativeLaunchTooLarge
                                           : cudaErrorLaunchOutOfResources,
               describeRegisters(kernel, threads),
               concat("Use blocks of at most ", kernel.maxThreadsByRegisters(),
                      " threads, or put __launch_bounds__(", threads,
                      ") before the kernel's name: the compiler then uses fewer registers, and "
                      "spills what does not fit to local memory."));
    }
}

}  // namespace sim
