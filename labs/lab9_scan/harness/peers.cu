// Lab 9 beside CUB, for `make bench`.
#include <cub/device/device_scan.cuh>

#include "bench/cub_peer.cuh"
#include "bench/peers.h"
#include "bench/whole_numbers.cuh"
#include "runtime/scratch.h"

namespace course {
namespace {

// The first call only asks how much scratch memory the second needs.
void runCub(const spec::Arguments& with) {
    const unsigned* in = with.buffers[0];
    unsigned* out = with.buffers[1];
    std::size_t bytes = 0;
    CUDA_CHECK(cub::DeviceScan::InclusiveSum(nullptr, bytes, in, out, with.sizes[0]));
    char* scratch = allocateScratch<char>(bytes);
    CUDA_CHECK(cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, with.sizes[0]));
    freeScratch(scratch);
}

// A scan is right just when each sum is the one before it plus its own element.
struct BreaksTheChain {
    const unsigned* in;
    const unsigned* out;

    __device__ bool operator()(std::size_t i) const {
        return out[i] != (i == 0 ? 0 : out[i - 1]) + in[i];
    }
};

}  // namespace

Peers makePeers() {
    Peers peers;
    peers.peers = {{"cub::DeviceScan", cubVersion(), runCub}};
    peers.curveAxis = "elements";
    peers.addCurve(1 << 28);
    peers.timed[4].showing.isInTables = true;  // 2^20
    peers.sweep = {/*count=*/40, /*most=*/{1 << 28}};
    peers.fill = [](const spec::Arguments& with) {
        fill<unsigned>(with.buffers[0], with.sizes[0], RandomBits{freshSeed()});
    };
    peers.check = [](const spec::Arguments& with, double) {
        const BreaksTheChain isWrong{with.buffers[0], with.buffers[1]};
        return exactAccuracy(with.buffers[1], with.sizes[0], sumOver(with.sizes[0], isWrong));
    };
    return peers;
}

}  // namespace course
