// Lab 6 beside cuBLAS, for `make bench`.
#include "bench/cublas_handle.h"
#include "bench/device_data.cuh"
#include "bench/peers.h"

namespace course {
namespace {

struct Transposed {
    const float* in;
    int height;
    int width;

    __device__ float operator()(std::size_t i) const { return in[i % height * width + i / height]; }
};

// geam gives a * A' + b * B. With b = 0 it does not read B, for which the output stands in.
void runGeam(const CublasHandle& cublas, const spec::Arguments& with) {
    const float one = 1;
    const float zero = 0;
    const int height = with.sizes[0];
    const int width = with.sizes[1];
    checkCublas(cublasSgeam(cublas.get(), CUBLAS_OP_T, CUBLAS_OP_N, height, width, &one,
                            with.buffers[0], width, &zero, with.buffers[1], height, with.buffers[1],
                            height));
}

}  // namespace

Peers makePeers() {
    const CublasHandle cublas = makeCublasHandle();
    Peers peers;
    peers.peers = {{"cublasSgeam", cublasVersion(),
                    [cublas](const spec::Arguments& with) { runGeam(cublas, with); }}};
    peers.curveAxis = "side of the square matrix";
    for (const int side : {64, 256, 1024, 2048, 4096, 8192, 16384}) {
        peers.timed.push_back({{side, side}, {side == 2048 || side == 16384, 1.0 * side}});
    }
    // Rows that start anywhere in a sector, and then a list of points in space.
    peers.timed.insert(peers.timed.end(), {{{10001, 10001}}, {{1 << 23, 3}}});
    peers.addUnshown({{3, 1 << 23}, {10000, 10000}});
    peers.sweep = {/*count=*/80, /*most=*/{1 << 18, 1 << 18}, /*mostProduct=*/0x1p28};
    peers.check = [](const spec::Arguments& with, double) {
        return check(with.buffers[1], std::size_t(with.sizes[0]) * with.sizes[1],
                     Transposed{with.buffers[0], with.sizes[0], with.sizes[1]}, 0);
    };
    return peers;
}

}  // namespace course
