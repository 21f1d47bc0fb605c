// Lab 3, a cost model: the host predicts how long each kernel would take, and launches the fastest.
//
// The rungs below choose by rules, and each rule is wrong somewhere between the shapes that it was
// written for. The model knows no shapes. A launch cannot be faster than any of three bounds:
//
//   latency      the waves of blocks, times what one block takes with nothing in its way
//   throughput   the blocks of the busiest SM, times the share of that SM which each one needs
//   bandwidth    the bytes of M, N and P
//
// With 300 blocks, 132 SMs and room for 2 blocks on each, there is a full wave and a tail of 36
// blocks. Each has its own bound: a tail is often too few blocks to use the bandwidth. Slicing the
// sums makes more blocks with fewer steps, and costs a second kernel.
//
// The constants are in costs/, and `make costs` measures them. They are those of a GPU with fast
// doubles, so any other gets rung 11.
#include <array>
#include <climits>
#include <cmath>

#define ABOVE_RUNG_13
#include "13_fused_split.cu"  // NOLINT(bugprone-suspicious-include)

// What a launch has to do. A kernel's costs have the same fields, each in microseconds for one.
struct Work {
    float launches;
    float waves, waveSteps;                  // latency
    float blocks, blockSteps, blockTerms;    // throughput, of the busiest SM
    float unalignedMSteps, unalignedNSteps;  // the same, where copies are not vectorised
    float megabytesRead, megabytesReadAgain, megabytesWritten;  // bandwidth
};

// What comes on top: adding up the slices, or making rung 9's panels.
struct ExtraWork {
    float launches, slices, megabytes;
};

struct Choice {
    Kernel kernel;
    int occupancy;  // in blocks for each SM
    Work costs;
};

// Rung 9's two kernels, which launchOnTensorCores launches.
Kernel panelTiles() {
    Kernel kernel = fusedTiles();
    kernel.function = nullptr;
    return kernel;
}

bool usesWarpgroups(const Kernel& kernel) {
    return kernel.grid == Grid::kPersistent;
}

#include "costs/fitted.h"

struct Plan {
    const Choice* choice;
    int sliceTerms;
    Work fullWaves, tail;
    ExtraWork extra;
};

Plan planOf(const Choice& choice, Matrix m, Matrix p, int sliceTerms, int smCount) {
    const Kernel& kernel = choice.kernel;
    const int slices = tileCount(m.width, sliceTerms);
    const long long allBlocks = tilesOf(kernel, p) * slices;
    const float steps = tileCount(sliceTerms, kernel.depth);
    const float megabytesOfTerm = m.width * sizeof(float) / 1e6f;
    const float read = ((float)p.height + p.width) * megabytesOfTerm;
    const float readAgain = ((tileCount(p.width, kernel.width) - 1.0f) * p.height +
                             (tileCount(p.height, kernel.height) - 1.0f) * p.width) *
                            megabytesOfTerm;
    const float written = (float)p.height * p.width * sizeof(float) / 1e6f;

    const auto workOf = [&](long long someBlocks, float launches) -> Work {
        const float blocks = std::ceil((float)someBlocks / smCount);
        const float waves = std::ceil(blocks / choice.occupancy);
        const float share = (float)someBlocks / allBlocks;
        return {launches,
                waves,
                waves * steps,
                blocks,
                blocks * steps,
                blocks * sliceTerms,
                m.width % kVectorWidth != 0 ? blocks * steps : 0,
                p.width % kVectorWidth != 0 ? blocks * steps : 0,
                share * read,
                share * readAgain,
                share * written};
    };
    const long long tailBlocks = allBlocks % (smCount * choice.occupancy);
    Plan plan = {&choice, sliceTerms, workOf(allBlocks - tailBlocks, 1), workOf(tailBlocks, 0), {}};
    if (slices > 1) {
        plan.extra = {1, (float)slices, slices * written * kernel.sumBytes / sizeof(float)};
    } else if (kernel.function == nullptr) {
        plan.extra = {1, 0, 3 * read};
    }
    return plan;
}

float microsecondsOf(const Work& work, const Work& costs) {
    const float latency = work.waves * costs.waves + work.waveSteps * costs.waveSteps;
    const float throughput = work.blocks * costs.blocks + work.blockSteps * costs.blockSteps +
                             work.blockTerms * costs.blockTerms +
                             work.unalignedMSteps * costs.unalignedMSteps +
                             work.unalignedNSteps * costs.unalignedNSteps;
    const float bandwidth = work.megabytesRead * costs.megabytesRead +
                            work.megabytesReadAgain * costs.megabytesReadAgain +
                            work.megabytesWritten * costs.megabytesWritten;

    // The three bounds never overlap fully. This is the largest of them when that is far ahead, and
    // a quarter more when two are equal.
    const auto cube = [](float bound) { return bound * bound * bound; };
    return work.launches * costs.launches +
           std::cbrt(cube(latency) + cube(throughput) + cube(bandwidth));
}

float microsecondsOf(const Plan& plan) {
    return microsecondsOf(plan.fullWaves, plan.choice->costs) +
           microsecondsOf(plan.tail, plan.choice->costs) +
           plan.extra.launches * kExtraCosts.launches + plan.extra.slices * kExtraCosts.slices +
           plan.extra.megabytes * kExtraCosts.megabytes;
}

// A kernel must be able to run, and must not have much more error than a plain sum of floats.
bool suits(const Kernel& kernel, Matrix m, Matrix p) {
    const int few = 8;
    if (tilesOf(kernel, p) > INT_MAX / 8 || (kernel.hasOneStep && m.width > kernel.depth) ||
        (usesWarpgroups(kernel) && compiledCapability() != 90)) {
        return false;
    }
    // A tile of a few columns would read a wide N in scraps, which the model does not charge for.
    if (kernel.width < few && p.width > few * kernel.width && m.width > few * few) {
        return false;
    }
    // The sums of a thin shape are shared among many threads, so a library's have little error.
    if (kernel.splitsFloats &&
        (m.width < kLeastTermsToSplit || std::min(p.height, p.width) <= few)) {
        return false;
    }
    // Among a few elements, one unlucky rounding in float would stand out.
    return kernel.sumBytes == sizeof(double) || 1.0 * p.height * p.width >= 1024;
}

// Calls `visit` with each way to launch a kernel: whole, and in as many slices as give each SM from
// an eighth of a block to eight blocks.
template <typename Visit>
void forEachPlan(const Choice& choice, Matrix m, Matrix p, int smCount, Visit visit) {
    if (!suits(choice.kernel, m, p)) {
        return;
    }
    visit(planOf(choice, m, p, m.width, smCount));
    if (choice.kernel.function == nullptr || m.width <= choice.kernel.depth) {
        return;
    }
    const long long tiles = tilesOf(choice.kernel, p);
    int lastTerms = m.width;
    for (const int eighths : {1, 2, 4, 8, 16, 24, 32, 48, 64}) {
        const int terms = sliceTermsFor(choice.kernel, m, p, eighths * smCount / 8 / tiles);
        if (terms < lastTerms) {
            visit(planOf(choice, m, p, terms, smCount));
            lastTerms = terms;
        }
    }
}

Plan fastestPlan(Matrix m, Matrix p, int smCount) {
    Plan fastest = {};
    float least = INFINITY;
    for (const Choice& choice : kChoices) {
        forEachPlan(choice, m, p, smCount, [&](const Plan& plan) {
            const float microseconds = microsecondsOf(plan);
            if (microseconds < least) {
                fastest = plan;
                least = microseconds;
            }
        });
    }
    return fastest;
}

// The search takes the host longer than a small multiply takes the GPU. So the
// plan is kept for as long as the shape stays the same.
const Plan& planFor(Matrix m, Matrix p) {
    thread_local std::array<int, 3> lastShape = {};
    thread_local Plan plan = {};
    const std::array<int, 3> shape = {p.height, m.width, p.width};
    if (shape != lastShape) {
        plan = fastestPlan(m, p, deviceAttribute(cudaDevAttrMultiProcessorCount));
        lastShape = shape;
    }
    return plan;
}

void launchPlan(const Plan& plan, Matrix m, Matrix n, Matrix p) {
    if (plan.choice->kernel.function != nullptr) {
        launchSlices(plan.choice->kernel, m, n, p, plan.sliceTerms);
    } else if (!launchOnTensorCores(m, n, p)) {
        launchSlices(fusedTiles(), m, n, p, m.width);  // This needs no room for panels.
    }
}

void launchMatrixMultiply(Matrix m, Matrix n, Matrix p) {
    if (hasFastDoubles()) {
        launchPlan(planFor(m, p), m, n, p);
    } else {
        launchRung11(m, n, p);
    }
    CUDA_CHECK(cudaGetLastError());
}
