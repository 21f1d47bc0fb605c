// make calibrate: microbenchmarks that each measure one figure of the timing model, on the GPU at
// hand. Each loads one unit, or waits for one latency, and nothing else.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <functional>
#include <sstream>
#include <string>

#include "runtime/device_buffer.h"

namespace calibrate {

inline constexpr int kWarp = 32;
inline constexpr int kLineWords = 32;
inline constexpr int kSectorWords = 8;

class Bench {
public:
    using Work = std::function<void()>;
    enum class Cache { kWarm, kCold };

    Bench();

    // Between two events round the work, by the benchmarks' timer.
    [[nodiscard]] static double microseconds(const Work& work, Cache cache = Cache::kWarm);
    // The same in cycles, without what an empty launch takes.
    [[nodiscard]] double cycles(const Work& work, Cache cache = Cache::kWarm) const;

    void heading(const char* text) { file_ << "\n# " << text << "\n"; }
    // Adds a line to the file, and returns the value.
    double note(const char* key, double value, const char* method);
    [[nodiscard]] std::string file() const { return file_.str(); }

    [[nodiscard]] unsigned* zeros() { return zeros_.data(); }
    [[nodiscard]] std::size_t words() const { return zeros_.size(); }
    // Kernels store a result here, so that the compiler keeps their work.
    [[nodiscard]] unsigned* sink() { return sink_.data(); }
    // Blocks of 512 threads that fill the GPU.
    [[nodiscard]] int fullGrid() const {
        return device.multiProcessorCount * device.maxThreadsPerMultiProcessor / kBlock;
    }

    static constexpr int kBlock = 512;
    cudaDeviceProp device{};
    double dramPeakGigabytes = 0;
    double emptyLaunchMicroseconds = 0;
    double megahertz = 0;

private:
    course::DeviceBuffer<unsigned> zeros_;  // Kernels that write it leave it so.
    course::DeviceBuffer<unsigned> sink_;
    std::ostringstream file_;
};

// The first sets the clock and the empty launch, which the others need.
void measureLaunches(Bench& bench);
void measureArithmetic(Bench& bench);
void measureOnChip(Bench& bench);
void measureMemory(Bench& bench);
void measureHostLink(Bench& bench);

}  // namespace calibrate
