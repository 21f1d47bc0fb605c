#include "calibrate/bench.h"

#include <iomanip>

#include "bench/stopwatch.h"

namespace calibrate {

Bench::Bench() : zeros_(std::size_t{1} << 28), sink_(1 << 12) {
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    CUDA_CHECK(cudaMemset(zeros_.data(), 0, zeros_.bytes()));
}

double Bench::microseconds(const Work& work, Cache cache) {
    const double milliseconds = course::timeOnDevice(work, cache == Cache::kWarm).median;
    CUDA_CHECK(cudaGetLastError());
    return 1000 * milliseconds;
}

double Bench::cycles(const Work& work, Cache cache) const {
    return (microseconds(work, cache) - emptyLaunchMicroseconds) * megahertz;
}

double Bench::note(const char* key, double value, const char* method) {
    constexpr int kColumn = 40;
    std::ostringstream setting;
    setting << key << " = ";
    if (value >= 1000) {
        setting << std::fixed << std::setprecision(0) << value;
    } else {
        setting << std::setprecision(3) << value;
    }
    file_ << std::left << std::setw(kColumn) << setting.str() << "# " << method << "\n";
    return value;
}

}  // namespace calibrate
