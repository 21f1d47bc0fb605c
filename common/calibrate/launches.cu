// The clock, what launches and blocks cost, and the link to the host.
#include <algorithm>
#include <memory>
#include <vector>

#include "calibrate/bench.h"
#include "runtime/timers.h"

namespace calibrate {
namespace {

constexpr int kChain = 8;  // of operations that follow each other in a stream

__global__ void nothing() {}

__global__ void spin(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

// What one more of these adds to a stream.
double microsecondsOfEach(const Bench::Work& work) {
    const double chain = Bench::microseconds([&work] {
        for (int i = 0; i < kChain; ++i) {
            work();
        }
    });
    return (chain - Bench::microseconds(work)) / (kChain - 1);
}

// With one block on each SM at a time, the cycles from the end of one to the start of the next.
double turnaroundOf(const Bench& bench, int threads) {
    constexpr int kBlocksEach = 200;
    constexpr int kCycles = 2000;
    const std::size_t shared = bench.device.sharedMemPerBlockOptin;
    CUDA_CHECK(cudaFuncSetAttribute(spin, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(shared)));
    const int blocks = kBlocksEach * bench.device.multiProcessorCount;
    return bench.cycles([=] { spin<<<blocks, threads, shared>>>(kCycles); }) / kBlocksEach -
           kCycles;
}

// The least of a few tries, as the host is disturbed by whatever else it runs.
double hostMicrosecondsOfEach(const Bench::Work& work) {
    constexpr int kCalls = 200;
    double least = 1e9;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const course::WallTimer timer;
        for (int i = 0; i < kCalls; ++i) {
            work();
        }
        least = std::min(least, 1000 * timer.milliseconds() / kCalls);
        CUDA_CHECK(cudaDeviceSynchronize());
    }
    return least;
}

}  // namespace

void measureLaunches(Bench& bench) {
    constexpr int kLongSpin = 4'000'000;
    constexpr int kBlocksEach = 1000;
    const int sms = bench.device.multiProcessorCount;
    const auto launch = [sms] { nothing<<<sms, 256>>>(); };
    bench.heading("Launches and blocks");
    bench.emptyLaunchMicroseconds = Bench::microseconds(launch, Bench::Cache::kCold);
    bench.megahertz =
        bench.note("clock_megahertz",
                   kLongSpin / (Bench::microseconds([] { spin<<<1, 1>>>(kLongSpin); }) -
                                bench.emptyLaunchMicroseconds),
                   "a thread that waits for a count of cycles");
    const double each = bench.note("launch_microseconds", microsecondsOfEach(launch),
                                   "one more empty kernel in a stream");
    bench.note("event_microseconds", bench.emptyLaunchMicroseconds - each,
               "the rest of an empty launch's time");
    bench.note("memset_microseconds",
               microsecondsOfEach([&] { cudaMemsetAsync(bench.zeros(), 0, 4); }),
               "one more memset of 4 bytes");
    const double call = bench.note("host_call_microseconds", hostMicrosecondsOfEach(launch),
                                   "the host's time in a launch");
    const double withWait = hostMicrosecondsOfEach([&launch] {
        launch();
        cudaDeviceSynchronize();
    });
    bench.note("host_wait_microseconds", std::max(withWait - call, each),
               "what waiting for each launch adds");
    bench.note("block_interval",
               bench.cycles([sms] { nothing<<<kBlocksEach * sms, 128>>>(); }) / kBlocksEach,
               "many empty blocks");
    const double ofOneWarp = turnaroundOf(bench, kWarp);
    const double perWarp = std::max((turnaroundOf(bench, 1024) - ofOneWarp) / 31, 0.0);
    bench.note("block_turnaround", ofOneWarp - perWarp,
               "blocks of a known length, one on an SM at a time");
    bench.note("block_turnaround_per_warp", perWarp, "the same with 32 warps in place of one");
}

void measureHostLink(Bench& bench) {
    constexpr std::size_t kBytes = 64 << 20;
    char* pinned = nullptr;
    CUDA_CHECK(cudaMallocHost(&pinned, 2 * kBytes));
    const std::unique_ptr<char, decltype(&cudaFreeHost)> owner(pinned, cudaFreeHost);
    std::fill_n(pinned, 2 * kBytes, 0);
    std::vector<char> pageable(kBytes);
    char* device = reinterpret_cast<char*>(bench.zeros());
    const auto copy = [](void* to, const void* from, std::size_t bytes,
                         cudaStream_t stream = nullptr) {
        CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
    };
    const auto rateOf = [&](void* to, const void* from) {
        return kBytes / 1e3 / Bench::microseconds([&] { copy(to, from, kBytes); });
    };
    bench.heading("The link to the host. Rates are in GB/s, and depend on the host too");
    bench.note("copy_microseconds", microsecondsOfEach([&] { copy(device, pinned, 4); }),
               "one more copy of 4 bytes");
    bench.note("to_device_gigabytes", rateOf(device, pinned), "64 MB from pinned memory");
    bench.note("to_host_gigabytes", rateOf(pinned, device), "64 MB to pinned memory");
    cudaStream_t in = nullptr;
    cudaStream_t out = nullptr;
    CUDA_CHECK(cudaStreamCreate(&in));
    CUDA_CHECK(cudaStreamCreate(&out));
    const double both = Bench::microseconds([&] {
        copy(device, pinned, kBytes, in);
        copy(pinned + kBytes, device + kBytes, kBytes, out);
    });
    CUDA_CHECK(cudaStreamDestroy(in));
    CUDA_CHECK(cudaStreamDestroy(out));
    bench.note("both_ways_gigabytes", 2 * kBytes / 1e3 / both, "both at once, in two streams");
    bench.note("pageable_to_device_gigabytes", rateOf(device, pageable.data()),
               "64 MB from pageable memory");
    bench.note("pageable_to_host_gigabytes", rateOf(pageable.data(), device),
               "64 MB to pageable memory");
}

}  // namespace calibrate
