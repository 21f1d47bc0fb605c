// Lab 11 beside cuSPARSE, for `make bench`. A size is the rows of a square matrix, and the mean
// number of nonzeros in one.
#include <cusparse.h>

#include <algorithm>
#include <memory>

#include "bench/peers.h"
#include "device_matrices.cuh"
#include "runtime/arguments.h"
#include "runtime/scratch.h"

namespace course {
namespace {

void checkCusparse(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS) {
        throw std::runtime_error(cusparseGetErrorString(status));
    }
}

// Calls create(&handle, arguments...), and has the handle destroyed with its owner.
template <typename Handle, typename Destroy, typename... Parameters, typename... Arguments>
auto owned(cusparseStatus_t (*create)(Handle**, Parameters...), Destroy destroy,
           Arguments... arguments) {
    Handle* handle = nullptr;
    checkCusparse(create(&handle, arguments...));
    return std::shared_ptr<Handle>(handle, destroy);
}

// Like a rung, cuSPARSE meets the matrix anew at each call. So for both, the time includes
// sharing out the work, and taking scratch memory from the pool.
Peer cusparsePeer() {
    const auto library = owned(cusparseCreate, cusparseDestroy);
    const auto run = [library](const spec::Arguments& with) {
        const auto a = owned(cusparseCreateCsr, cusparseDestroySpMat, with.sizes[0], with.sizes[1],
                             with.sizes[2], with.buffers[0].address, with.buffers[1].address,
                             with.buffers[2].address, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                             CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
        const auto x = owned(cusparseCreateDnVec, cusparseDestroyDnVec, with.sizes[1],
                             with.buffers[3].address, CUDA_R_32F);
        const auto y = owned(cusparseCreateDnVec, cusparseDestroyDnVec, with.sizes[0],
                             with.buffers[4].address, CUDA_R_32F);
        const float one = 1;
        const float zero = 0;
        const auto call = [&](auto function, auto last) {
            checkCusparse(function(library.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a.get(),
                                   x.get(), &zero, y.get(), CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                                   last));
        };
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        char* scratch = allocateScratch<char>(bytes + 1);
        call(cusparseSpMV, scratch);
        freeScratch(scratch);
    };
    int version = 0;
    checkCusparse(cusparseGetVersion(library.get(), &version));
    return {"cusparseSpMV",
            std::to_string(version / 1000) + "." + std::to_string(version / 100 % 10) + "." +
                std::to_string(version % 100),
            run};
}

// No row of a square matrix has more nonzeros than there are rows.
Timed timedMatrix(int rows, int mean, const std::string& kind, const Showing& showing = {}) {
    mean = std::min(mean, rows);
    if (1.0 * rows * mean > 4.0 * kMaxVectorElements) {
        throw InputError("SIZES= has " + spec::sizesText({rows, mean}) +
                         ", which is over 2^30 nonzeros.");
    }
    Timed timed{{rows, rows, rows * mean}, showing, " " + kind, 0, kind};
    timed.shownSizes = {rows, mean};
    return timed;
}

}  // namespace

Peers makePeers() {
    Peers peers;
    peers.peers = {cusparsePeer()};
    peers.sizeNames = {"rows", "nonzeros a row"};
    peers.curveAxis = "rows of a 7-point stencil";
    peers.timed = {timedMatrix(1 << 24, 7, "stencil", {true, 1 << 24}),
                   timedMatrix(1 << 20, 32, "random"), timedMatrix(1 << 22, 16, "power-law")};
    for (int rows = 1 << 21; rows >= 1 << 9; rows /= 8) {
        peers.timed.push_back(timedMatrix(rows, 7, "stencil", {false, 1.0 * rows}));
    }
    // The library's times at these sizes stand beside the predicted ones, under the cases' names.
    for (const spec::Case& each : spec::onlySpec().predicted) {
        peers.timed.push_back({each.sizes, {false}, " " + each.variant, 0, each.variant});
    }
    peers.timedFor = [](const spec::Sizes& sizes) {
        return std::vector{timedMatrix(sizes[0], sizes[1], "stencil"),
                           timedMatrix(sizes[0], sizes[1], "random"),
                           timedMatrix(sizes[0], sizes[1], "power-law")};
    };

    // Most seeded sizes are so small that launches decide, so these large ones stand beside them.
    peers.sweep = {/*count=*/24, /*most=*/{1 << 24, 1 << 10}, /*mostProduct=*/0x1p27};
    const auto addLarge = [&peers](const char* kind, const char* origin,
                                   const std::vector<spec::Sizes>& all) {
        for (const spec::Sizes& sizes : all) {
            peers.real.push_back(timedMatrix(sizes[0], sizes[1], kind, {false, 0, false, origin}));
        }
    };
    addLarge("stencil", "a solver on a grid",
             {{1 << 24, 7}, {1 << 21, 19}, {1 << 22, 27}, {1 << 18, 125}});
    addLarge("random", "a random graph",
             {{1 << 24, 4}, {1 << 22, 16}, {1 << 20, 32}, {1 << 16, 256}});
    addLarge("power-law", "a graph of links",
             {{1 << 23, 4}, {1 << 22, 16}, {1 << 20, 64}, {1 << 18, 16}});

    peers.flops = [](const Timed& timed) { return 2.0 * timed.sizes[2]; };
    const auto matrices = std::make_shared<lab11::DeviceMatrices>();
    peers.fillVariant = [matrices](const spec::Arguments& with, const Filling& filling) {
        matrices->fill(with, filling);
    };
    peers.check = [matrices](const spec::Arguments& with, double) { return matrices->check(with); };
    return peers;
}

}  // namespace course
