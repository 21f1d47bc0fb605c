// The first half of `make costs`: times every candidate kernel, whole and in slices, over seeded
// shapes. It writes FOLDER/kernels.tsv and FOLDER/times.tsv, which fit.py reads.
#include <cstdio>
#include <fstream>
#include <random>
#include <string>

#include "../14_cost_model.cu"  // NOLINT(bugprone-suspicious-include)
#include "bench/cublas_handle.h"
#include "bench/device_data.cuh"
#include "bench/stopwatch.h"
#include "bench/sweep.h"
#include "candidates.h"
#include "runtime/arguments.h"
#include "runtime/timers.h"

namespace {

using course::DeviceBuffer;
using Sides = std::vector<int>;

constexpr int kSeed = 1000003;  // Nobody reports on this one.
constexpr std::size_t kMostElements = std::size_t{1} << 29;
constexpr int kRuns = 3;

std::ostream& operator<<(std::ostream& out, const Work& work) {
    return out << work.launches << '\t' << work.waves << '\t' << work.waveSteps << '\t'
               << work.blocks << '\t' << work.blockSteps << '\t' << work.blockTerms << '\t'
               << work.unalignedMSteps << '\t' << work.unalignedNSteps << '\t' << work.megabytesRead
               << '\t' << work.megabytesReadAgain << '\t' << work.megabytesWritten;
}

// Rough costs, from a kernel's sizes alone. They spare the timing of hopeless plans, and are where
// the fit starts.
Choice roughChoice(const Kernel& kernel) {
    const float productsEach = usesWarpgroups(kernel)   ? 500e3
                               : kernel.sharedBytes > 0 ? 190e3
                                                        : 110e3;
    const float term = std::max(kernel.height * kernel.width / productsEach,
                                (kernel.height + kernel.width) / 28e3f);
    const float step = term * kernel.depth;
    const float tile = 0.02f + kernel.height * kernel.width / 14e3f;
    int occupancy = 1;
    if (!usesWarpgroups(kernel)) {
        CUDA_CHECK(cudaFuncSetAttribute(
            kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize, kernel.sharedBytes));
        CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
            &occupancy, kernel.function, kernel.blockSize, kernel.sharedBytes));
    }
    return {
        kernel,
        occupancy,
        {2.5f, 0.8f, 0.5f, tile, step / 2, term / 2, step / 20, step / 20, 0.33f, 0.01f, 0.35f}};
}

// Every fourth shape is rounded as real programs' are, and so has aligned rows and whole tiles.
std::vector<Sides> shapesToTime() {
    std::vector<Sides> shapes;
    for (const int side : {96, 256, 500, 640, 1000, 1536, 2048, 3000, 4096, 6000, 8192}) {
        shapes.push_back({side, side, side});
    }
    for (Sides sides : course::drawSizes({3000, {1 << 17, 1 << 17, 1 << 17}, 0x1p36}, kSeed)) {
        for (int& side : sides) {
            const int unit = std::max(1, (1 << std::ilogb(side)) / 2);
            side = shapes.size() % 4 == 0 ? side / unit * unit : side;
        }
        const double product = 1.0 * sides[0] * sides[1] * sides[2];
        if (product / *std::min_element(sides.begin(), sides.end()) <= kMostElements) {
            shapes.push_back(sides);
        }
    }
    return shapes;
}

// sums[0] += the size of each error, and sums[1] += the size of each right value.
__global__ void errorKernel(const float* values, const double* gold, size_t count, double* sums) {
    double error = 0;
    double size = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        error += fabs(values[i] - gold[i]);
        size += fabs(gold[i]);
    }
    for (int apart = kWarpSize / 2; apart > 0; apart /= 2) {
        error += __shfl_xor_sync(~0U, error, apart);
        size += __shfl_xor_sync(~0U, size, apart);
    }
    if (threadIdx.x % kWarpSize == 0 && size > 0) {
        atomicAdd(&sums[0], error);
        atomicAdd(&sums[1], size);
    }
}

class Timer {
public:
    Timer() {
        course::fill(m_.data(), kMostElements, course::Uniform{1});
        course::fill(n_.data(), kMostElements, course::Uniform{2});
        course::fill(wideM_.data(), kMostElements, course::Uniform{1});
        course::fill(wideN_.data(), kMostElements, course::Uniform{2});
    }

    // One row for cuBLAS, as kernel -1, and one for each plan that is worth timing.
    void timeShape(const Sides& sides, const std::vector<Choice>& choices, std::ostream& out) {
        const Matrix m = {sides[0], sides[1], m_.data()};
        const Matrix n = {sides[1], sides[2], n_.data()};
        const Matrix p = {sides[0], sides[2], p_.data()};
        course::multiplyRowMajor(cublas_, cublasDgemm, sides, wideM_.data(), wideN_.data(),
                                 gold_.data());

        std::vector<Plan> plans = plansWorthTiming(choices, m, p);
        plans.push_back({});
        const size_t count = (size_t)p.height * p.width;
        CUDA_CHECK(cudaMemsetAsync(errors_.data(), 0, errors_.bytes()));
        std::vector<course::EventTimer> timers;
        for (std::size_t i = 0; i < plans.size(); ++i) {
            CUDA_CHECK(cudaMemsetAsync(p.elements, course::kPoisonByte, count * sizeof(float)));
            for (int run = 0; run < kRuns; ++run) {
                course::evictCache();
                timers.emplace_back();
                if (plans[i].choice != nullptr) {
                    launchPlan(plans[i], m, n, p);
                } else {
                    course::multiplyRowMajor(cublas_, cublasSgemm, sides, m.elements, n.elements,
                                             p.elements);
                }
                timers.back().stop();
            }
            CUDA_CHECK(cudaGetLastError());
            errorKernel<<<256, 512>>>(p.elements, gold_.data(), count, &errors_.data()[2 * i]);
        }

        // The median leaves out a run that also had to load the kernel.
        const std::vector<double> errors = errors_.toHost();
        for (std::size_t i = 0; i < plans.size(); ++i) {
            const Plan& plan = plans[i];
            std::vector<double> runs(kRuns);
            std::transform(&timers[i * kRuns], &timers[i * kRuns] + kRuns, runs.begin(),
                           [](course::EventTimer& timer) { return timer.milliseconds(); });
            const double milliseconds = course::summarize(runs).median;
            out << sides[0] << '\t' << sides[1] << '\t' << sides[2] << '\t'
                << (plan.choice != nullptr ? plan.choice - choices.data() : -1) << '\t'
                << 1000 * milliseconds << '\t' << errors[2 * i] / errors[2 * i + 1] << '\t'
                << plan.fullWaves << '\t' << plan.tail << '\t' << plan.extra.launches << '\t'
                << plan.extra.slices << '\t' << plan.extra.megabytes << '\n';
        }
    }

private:
    // Those that may be the fastest, and a few others, so that the fit also sees each kernel lose.
    std::vector<Plan> plansWorthTiming(const std::vector<Choice>& choices, Matrix m, Matrix p) {
        std::vector<Plan> plans;
        float least = INFINITY;
        for (const Choice& choice : choices) {
            forEachPlan(choice, m, p, smCount_, [&](const Plan& plan) {
                plans.push_back(plan);
                least = std::min(least, microsecondsOf(plan));
            });
        }
        const auto isHopeless = [&](const Plan& plan) {
            const float rough = microsecondsOf(plan);
            return rough > 1.8f * least + 1 && (rough > 300 || random_() % 20 != 0);
        };
        plans.erase(std::remove_if(plans.begin(), plans.end(), isHopeless), plans.end());
        return plans;
    }

    course::CublasHandle cublas_ = course::makeCublasHandle();
    int smCount_ = deviceAttribute(cudaDevAttrMultiProcessorCount);
    std::mt19937 random_{kSeed};
    DeviceBuffer<float> m_{kMostElements}, n_{kMostElements}, p_{kMostElements};
    DeviceBuffer<double> wideM_{kMostElements}, wideN_{kMostElements}, gold_{kMostElements};
    DeviceBuffer<double> errors_{2 * 10 * candidates().size() + 2};  // at most 10 plans each
};

void measure(const std::string& folder, int seconds) {
    if (!hasFastDoubles()) {
        throw std::runtime_error("The cost model is for a GPU with fast doubles.");
    }
    cudaDeviceProp properties{};
    CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
    std::ofstream kernels(folder + "/kernels.tsv");
    std::ofstream times(folder + "/times.tsv");
    kernels.exceptions(std::ios::failbit | std::ios::badbit);
    times.exceptions(std::ios::failbit | std::ios::badbit);

    kernels << properties.name << '\n';
    std::vector<Choice> choices;
    for (const Candidate& candidate : candidates()) {
        choices.push_back(roughChoice(candidate.kernel));
        kernels << candidate.name << '\t' << choices.back().occupancy << '\t'
                << choices.back().costs << '\n';
    }
    Timer timer;
    const course::WallTimer spent;
    for (const Sides& sides : shapesToTime()) {
        if (spent.milliseconds() < 1000.0 * seconds) {
            timer.timeShape(sides, choices, times);
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 3) {
            throw std::runtime_error("Usage: measure FOLDER SECONDS");
        }
        measure(argv[1], course::parseSize(argv[2], "SECONDS", 3600));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "The costs could not be measured. %s\n", error.what());
        return 1;
    }
}
