// The ./lab1 program: times launchDotProduct on seeded inputs and checks it against gold.
#include <cstdio>
#include <vector>

#include "dot_product.h"
#include "gold.h"
#include "runtime/comparison.h"
#include "runtime/cuda_error.h"
#include "runtime/device.h"
#include "runtime/device_buffer.h"
#include "runtime/inputs.h"
#include "runtime/lab_program.h"
#include "runtime/timers.h"

namespace {

const course::LabInfo kInfo = {1, "dot product",
                               "Usage: ./lab1 [n]\n"
                               "  n  elements in each vector (default 1048576)"};

struct DeviceRun {
    std::vector<float> result;
    double copyInMs = 0;
    double kernelMs = 0;
    double copyOutMs = 0;
};

DeviceRun runOnDevice(const std::vector<float>& a, const std::vector<float>& b) {
    DeviceRun run;

    const course::WallTimer copyInTimer;
    const course::DeviceBuffer<float> deviceA(a);
    const course::DeviceBuffer<float> deviceB(b);
    course::DeviceBuffer<float> result(1);
    CUDA_CHECK(cudaDeviceSynchronize());  // cudaMemcpy may return before its last bytes arrive.
    run.copyInMs = copyInTimer.milliseconds();

    result.poison();
    course::EventTimer kernelTimer;
    launchDotProduct(deviceA.data(), deviceB.data(), result.data(), static_cast<int>(a.size()));
    kernelTimer.stop();
    course::awaitSubmission("launchDotProduct");
    run.kernelMs = kernelTimer.milliseconds();

    const course::WallTimer copyOutTimer;
    run.result = result.toHost();
    run.copyOutMs = copyOutTimer.milliseconds();
    return run;
}

void printTimes(double cpuMs, const DeviceRun& run) {
    const double totalMs = run.copyInMs + run.kernelMs + run.copyOutMs;
    std::printf("CPU time:               %10.4f ms\n", cpuMs);
    std::printf("Allocation and copy in: %10.4f ms\n", run.copyInMs);
    std::printf("Kernel time:            %10.4f ms\n", run.kernelMs);
    std::printf("Copy out:               %10.4f ms\n", run.copyOutMs);
    std::printf("Total device time:      %10.4f ms\n", totalMs);
    if (!course::onSimulator()) {
        std::printf("Speed-up (CPU time / GPU time): %.3gx in total, %.3gx for the kernel alone\n",
                    cpuMs / totalMs, cpuMs / run.kernelMs);
    }
}

bool checkFractions(int n) {
    const std::vector<float> a = course::randomFractions(n, 1);
    const std::vector<float> b = course::randomFractions(n, 2);
    const course::WallTimer cpuTimer;
    const std::vector<double> gold = {lab1::computeGold(a, b)};
    const double cpuMs = cpuTimer.milliseconds();

    const DeviceRun run = runOnDevice(a, b);

    // No term is negative, so gold is its own magnitude.
    const course::Comparison comparison =
        course::compare(run.result, gold, gold, course::Tolerance(n));
    if (!comparison.nothingWritten()) {
        std::printf("GPU value: %.9g\n", run.result[0]);
        std::printf("CPU value: %.9g\n", gold[0]);
        std::printf("Error:     %.2g %%\n", 100 * course::l1Error(run.result, gold));
        printTimes(cpuMs, run);
    }
    return course::report(comparison, "result");
}

// The rounding allowed in a long sum could hide a lost element. Here there is none to allow for.
bool checkWholeNumbers(int n) {
    std::puts("Running again on whole numbers, where the sum must be exact.");
    const std::vector<float> a = course::randomWholeNumbers(1, n, 3);
    const std::vector<float> b = course::randomWholeNumbers(1, n, 4);
    const std::vector<double> gold = {lab1::computeGold(a, b)};
    return course::report(course::compareExactly(runOnDevice(a, b).result, gold), "result");
}

class DotProductProgram : public course::LabProgram {
public:
    void readArguments(const course::Arguments& arguments) override {
        const auto& operands = arguments.operands;
        if (operands.size() > 1) {
            throw course::UsageError("Too many arguments.");
        }
        if (!operands.empty()) {
            n_ = course::parseSize(operands[0], "n");
        }
    }

    bool run() override {
        std::printf("Elements:  %d\n", n_);
        return checkFractions(n_) && checkWholeNumbers(n_);
    }

private:
    int n_ = 1 << 20;
};

}  // namespace

int main(int argc, char** argv) {
    DotProductProgram program;
    return course::runLab(kInfo, program, argc, argv);
}
