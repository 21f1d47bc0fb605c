#include "bench/measurement.h"

#include <dlfcn.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>

#include "runtime/cuda_error.h"
#include "runtime/device_buffer.h"
#include "runtime/timers.h"

namespace course {
namespace {

using Run = std::function<void(Problem&)>;

constexpr int kWarmUpRuns = 3;
constexpr std::size_t kLeastSamples = 5;
constexpr std::size_t kMostSamples = 50;
constexpr double kMillisecondsPerSize = 1000;

// Writing to all of this pushes everything else out of the L2 cache.
DeviceBuffer<char> makeCacheFiller() {
    int cacheBytes = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&cacheBytes, cudaDevAttrL2CacheSize, 0));
    return DeviceBuffer<char>(2 * static_cast<std::size_t>(cacheBytes));
}

// Throws any error that the submission left unchecked.
void awaitDevice() {
    for (const cudaError_t status : {cudaDeviceSynchronize(), cudaGetLastError()}) {
        if (status != cudaSuccess) {
            throw CudaError(status, "in its launch function or its kernels");
        }
    }
}

Summary timeCold(Problem& problem, const Run& run) {
    DeviceBuffer<char> cacheFiller = makeCacheFiller();
    std::vector<double> samples;
    const WallTimer spent;
    while (samples.size() < kLeastSamples ||
           (samples.size() < kMostSamples && spent.milliseconds() < kMillisecondsPerSize)) {
        cacheFiller.poison();
        EventTimer timer;
        run(problem);
        timer.stop();
        samples.push_back(timer.milliseconds());
    }
    return summarize(std::move(samples));
}

// Returns the error of a right result, and throws for a wrong one.
double checkResult(const Problem& problem) {
    awaitDevice();
    const Accuracy accuracy = problem.accuracy();
    const Comparison& comparison = accuracy.comparison;
    if (comparison.nothingWritten()) {
        throw std::runtime_error("it writes no result yet. Fill in its TODOs first.");
    }
    if (!comparison.passed()) {
        throw std::runtime_error(std::to_string(comparison.wrong) + " of " +
                                 std::to_string(comparison.count) + " values are wrong at " +
                                 problem.size() + ". Get it right first, then fast.");
    }
    return accuracy.l1Error;
}

Measurement measure(Problem& problem, const Run& run) {
    problem.loadWarmUpInputs();
    for (int i = 0; i < kWarmUpRuns; ++i) {
        run(problem);
    }
    awaitDevice();

    problem.loadCheckedInputs();
    run(problem);
    const double l1Error = checkResult(problem);

    // The GPU slowed its clock while the host was checking.
    for (int i = 0; i < kWarmUpRuns; ++i) {
        run(problem);
    }
    const Summary milliseconds = timeCold(problem, run);
    return {milliseconds, problem.work() / (milliseconds.median / 1000), l1Error};
}

Entry measureAll(const Benchmark& benchmark, Entry entry, const Run& run) {
    try {
        for (const std::unique_ptr<Problem>& problem : benchmark.problems) {
            entry.measurements.push_back(measure(*problem, run));
        }
    } catch (const std::runtime_error& error) {
        entry.measurements.clear();
        entry.note = error.what();
    }
    return entry;
}

}  // namespace

Entry measurePeer(const Benchmark& benchmark) {
    return measureAll(benchmark, {benchmark.peer, "", {}, ""}, &Problem::runPeer);
}

Entry measureSubmission(const Benchmark& benchmark, const std::string& name,
                        const std::string& file, const std::string& library) {
    const std::unique_ptr<void, int (*)(void*)> handle(
        dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL), dlclose);
    if (!handle) {
        return {name, file, {}, std::string("it does not link: ") + dlerror()};
    }
    void* launch = dlsym(handle.get(), benchmark.launchSymbol.c_str());
    if (launch == nullptr) {
        return {name, file, {}, "it has no launch function as the lab's header declares it."};
    }
    return measureAll(benchmark, {name, file, {}, ""},
                      [launch](Problem& problem) { problem.run(launch); });
}

}  // namespace course
