// Lab 12, autotuning: time both of rung 6's ways on this machine, and keep the faster.
//
// On some hosts a kernel's own loads and stores fill the link better than the copy engines do, and
// on others worse. No property of the device tells which. So the first few calls of about one size
// take turns at the two ways, and time themselves. No work is done twice.
#include <chrono>
#include <cmath>

#define ABOVE_RUNG_6
#include "6_zero_copy.cu"  // NOLINT(bugprone-suspicious-include)

// A way's first call also loads its kernel and fills the memory pool, so each gets two.
constexpr int kTrials = 4;
// The link is shared, and a time moves by several percent. The pipeline must win by more than that.
constexpr double kMargin = 1.03;

// The least seconds for each element so far.
struct Trials {
    int count = 0;
    double ofPipeline = INFINITY;
    double ofOneKernel = INFINITY;
};

void streamedAdd(const float* a, const float* b, float* c, int n) {
    if (n <= 2 * kChunkSize) {
        addInOneKernel(a, b, c, n);
        return;
    }
    // Sizes between the same two powers of two share their trials.
    static thread_local Trials trialsBySize[31];
    Trials& trials = trialsBySize[std::ilogb(n)];
    const bool isTrial = trials.count < kTrials;
    const bool usesPipeline =
        isTrial ? trials.count % 2 == 0 : kMargin * trials.ofPipeline < trials.ofOneKernel;

    // Work that was queued earlier must not count as this call's.
    if (isTrial) {
        CUDA_CHECK(cudaStreamSynchronize(nullptr));
    }
    const auto start = std::chrono::steady_clock::now();
    if (usesPipeline) {
        addInPipeline(a, b, c, n);
    } else {
        addInOneKernel(a, b, c, n);
    }
    if (isTrial) {
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        double& least = usesPipeline ? trials.ofPipeline : trials.ofOneKernel;
        least = std::min(least, time.count() / n);
        ++trials.count;
    }
}
