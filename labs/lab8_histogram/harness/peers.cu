// Lab 8 beside CUB, for `make bench`.
#include <cub/device/device_histogram.cuh>

#include "bench/cub_peer.cuh"
#include "bench/device_data.cuh"
#include "bench/peers.h"
#include "gold.h"
#include "runtime/arguments.h"
#include "runtime/scratch.h"

namespace course {
namespace {

using lab8::kBinCount;

constexpr int kMostBytes = 1 << 30;

// The kinds are those of the grader's cases.
struct Bytes {
    Uniform uniform;
    bool isSkewed;  // Nine in ten have one value.
    bool isSame;

    __device__ unsigned char operator()(std::size_t i) const {
        const bool isCommon = isSame || (isSkewed && uniform(2 * i + 1) < 0.8F);
        return isCommon ? 200 : static_cast<int>(128 * (uniform(2 * i) + 1.0));
    }
};

// Gold, by other means than any rung: each thread counts by itself, in local memory.
__global__ void countAloneKernel(const unsigned char* bytes, std::size_t n, unsigned* counts) {
    unsigned own[kBinCount] = {};
    for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += gridDim.x * blockDim.x) {
        ++own[bytes[i]];
    }
    for (int bin = 0; bin < kBinCount; ++bin) {
        if (own[bin] > 0) {
            atomicAdd(&counts[bin], own[bin]);
        }
    }
}

Accuracy checkCounts(const spec::Arguments& with, double /*allowed*/) {
    constexpr int kBlocks = 128;
    DeviceBuffer<unsigned> gold{std::vector<unsigned>(kBinCount)};
    countAloneKernel<<<kBlocks, kDataThreads>>>(with.buffers[0], with.sizes[0], gold.data());
    CUDA_CHECK(cudaGetLastError());
    const std::vector<unsigned> expected = gold.toHost();
    std::vector<unsigned> actual(kBinCount);
    CUDA_CHECK(cudaMemcpy(actual.data(), with.buffers[1], gold.bytes(), cudaMemcpyDeviceToHost));

    Accuracy accuracy{{kBinCount, 0, 0, {}}, l1Error(actual, {expected.begin(), expected.end()})};
    for (int bin = 0; bin < kBinCount; ++bin) {
        accuracy.comparison.wrong += actual[bin] == expected[bin] ? 0 : 1;
        accuracy.comparison.unwritten += actual[bin] == 0x01010101U * kPoisonByte ? 1 : 0;
    }
    return accuracy;
}

// The first call only asks how much scratch memory the second needs.
void runCub(const spec::Arguments& with) {
    const unsigned char* bytes = with.buffers[0];
    unsigned* counts = with.buffers[1];
    std::size_t scratchBytes = 0;
    const auto call = [&](void* scratch) {
        CUDA_CHECK(cub::DeviceHistogram::HistogramEven(scratch, scratchBytes, bytes, counts,
                                                       kBinCount + 1, 0, kBinCount, with.sizes[0]));
    };
    call(nullptr);
    char* scratch = allocateScratch<char>(scratchBytes);
    call(scratch);
    freeScratch(scratch);
}

Timed timedBytes(int n, const std::string& kind, const Showing& showing = {}) {
    return {{n}, showing, " " + kind, 0, kind};
}

}  // namespace

Peers makePeers() {
    Peers peers;
    peers.peers = {{"cub::DeviceHistogram", cubVersion(), runCub}};
    peers.curveAxis = "uniform bytes";
    peers.addCurve(1 << 28, 1 << 8, " uniform");
    peers.timed.insert(peers.timed.begin() + 1, timedBytes(1 << 28, "skewed"));
    peers.timed.push_back(timedBytes(1 << 24, "skewed", {false}));
    peers.timedFor = [](const spec::Sizes& n) {
        // Near the largest int, CUB 3.0 gives wrong counts.
        if (n[0] > kMostBytes) {
            throw InputError("SIZES= has " + spec::sizesText(n) + ", which is over 2^30 bytes.");
        }
        return std::vector{timedBytes(n[0], "uniform", {true, 1.0 * n[0]}),
                           timedBytes(n[0], "skewed")};
    };
    peers.sweep = {/*count=*/24, /*most=*/{kMostBytes}};
    for (const char* kind : {"uniform", "skewed", "same"}) {
        peers.real.push_back(timedBytes(kMostBytes, kind, {false, 0, false, "a file of 1 GiB"}));
    }
    peers.fillVariant = [](const spec::Arguments& with, const Filling& filling) {
        fill<unsigned char>(
            with.buffers[0], with.sizes[0],
            Bytes{{filling.seed}, filling.variant == "skewed", filling.variant == "same"});
    };
    peers.check = checkCounts;
    return peers;
}

}  // namespace course
