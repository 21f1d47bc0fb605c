// Lab 14, a choice by shape: smaller tiles, slices of the terms, and kernels for thin matrices.
//
// Rung 9's tiles suit large squares. A smaller C has too few of them for the SMs, and a thin one
// leaves most of each empty. So this rung has several kernels. It can also cut the terms into
// slices for different blocks, which is called split-K. It estimates the time of each way to do the
// multiply, and takes the least. plans.cuh says what the costs below mean. They were fitted to
// times on an H100. On another GPU the choice may not be the best, but every choice gives a right
// answer.
#include <algorithm>
#include <cmath>
#include <vector>

#define ABOVE_RUNG_9
#include "9_specialised_warps.cu"
#include "dot_products.cuh"
#include "plans.cuh"
#include "small_tiles.cuh"

const Family kDots = {
    kNeverCopies,
    /*fetchFactors=*/{1, 1.13, 1.04, 1.04},
    /*l2=*/0.000357,
    /*store=*/{0.0563, 0.0716, 0.0732},
    /*write=*/{1.02, 1.08, 1.09},
    /*exposed=*/0.42,
};
const Family kSmall = {
    kNeverCopies,
    /*fetchFactors=*/{1, 1.16, 1.2, 6.66},
    /*l2=*/7.59e-05,
    /*store=*/{0.0112, 0.0155, 0.0243},
    /*write=*/{0.275, 0.299, 0.347},
    /*exposed=*/0.42,
};
const Family kLarge = {
    kMustCopy,
    /*fetchFactors=*/{1, 1.37, 2.27, 0},
    /*l2=*/0.00018,
    /*store=*/{0.00968, 0.0225, 0.0426},
    /*write=*/{0.343, 0.466, 0.659},
    /*exposed=*/0,
};

template <int kSums, int kSharers, int kBatch>
Kernel dots(Costs costs) {
    const int blocksPerSm = std::min(32, 1536 / (kSums * kSharers));
    return {&kDots, launchDots<kSums, kSharers, kBatch>, 1, kSums, kSharers * kBatch, blocksPerSm,
            costs};
}

template <int kHeight, int kWidth, int kDepth>
Kernel smallTiles(Costs costs) {
    return {&kSmall, launchSmall<kHeight, kWidth, kDepth>, kHeight, kWidth, kDepth, 3, costs};
}

template <int kHeight, int kWidth>
Kernel specialised(Costs costs) {
    return {&kLarge, launchSpecialised<kHeight, kWidth>, kHeight, kWidth, kPanel, 1, costs};
}

void launchWholePipeline(Matrix a, Matrix b, Output c, int /*slices*/) {
    launchPipeline(a, b, c);
}

Kernel pipeline(Costs costs) {
    return {&kLarge, launchWholePipeline, kTileHeight, kTileWidth, kPanel, kBlocksPerSm, costs};
}

std::vector<Kernel> kernelsForThisGpu() {
    std::vector<Kernel> kernels = {
        dots<1, 32, 8>({4.29, 0.0917, 0.0047, 0.541, 0.0116, 0.334}),
        dots<1, 128, 8>({4.05, 0.0475, 0.0088, 0.942, 0.015, 0.774}),
        dots<1, 512, 8>({4.19, 0.0222, 0.0167, 0.863, 0.0148, 0.855}),
        dots<64, 4, 8>({4.25, 0.0167, 0.168, 0.519, 0.0101, 0.566}),
        dots<256, 1, 4>({4.32, 0.0202, 0.0554, 0.306, 0.01, 0.585}),
        dots<256, 1, 8>({4.09, 0.0218, 0.147, 0.614, 0.0101, 0.56}),
        smallTiles<16, 16, 256>({4.21, 0.403, 0.0243, 0.963, 0.005, 0.444}),
        smallTiles<32, 64, 64>({4.44, 0.326, 0.0501, 0.8, 0.0067, 0.355}),
        smallTiles<64, 32, 64>({4.47, 0.354, 0.0623, 0.764, 0.0066, 0.46}),
        smallTiles<64, 128, 16>({4.4, 0.502, 0.0293, 0.647, 0.005, 0.436}),
    };
    const std::vector<Kernel> forHopper = {
        specialised<64, 64>({6.61, 0.811, 0.0717, 0.0286, 0.0077, 0.336}),
        specialised<64, 192>({6.3, 1.21, 0.182, 0.0379, 0.0093, 0.337}),
        specialised<64, 256>({6.47, 1.53, 0.242, 0.0415, 0.0096, 0.345}),
        specialised<128, 64>({6.45, 0.947, 0.108, 0.0194, 0.0097, 0.348}),
        specialised<128, 128>({5.87, 1.69, 0.213, 0.0746, 0.008, 0.344}),
        specialised<128, 192>({5.42, 2.6, 0.357, 0.0788, 0.0054, 0.337}),
        specialised<128, 256>({5.27, 3.46, 0.493, 0.0861, 0.0073, 0.342}),
        specialised<192, 96>({5.26, 1.92, 0.0551, 0.294, 0.0065, 0.341}),
        specialised<192, 192>({4.8, 3.87, 0.588, 0.0853, 0.0043, 0.329}),
        specialised<256, 128>({4.95, 3.64, 0.496, 0.0905, 0.008, 0.336}),
    };
    if (runsAsHopper(specialisedKernel<128, 256>)) {
        kernels.insert(kernels.end(), forHopper.begin(), forHopper.end());
    } else {
        kernels.push_back(pipeline({4.8, 2.0, 0.66, 0, 0.008, 0.34}));
    }
    return kernels;
}

// The time of things that go on at once. They overlap, but not perfectly, so it is a little more
// than the longest.
double overlapped(double x, double y, double z = 0) {
    return sqrt(sqrt(x * x * x * x + y * y * y * y + z * z * z * z));
}

double tilesOf(const Kernel& kernel, Matrix a, Matrix b) {
    return kernel.height == 1
               ? ceil(1.0 * a.height * b.width / kernel.width)
               : 1.0 * tileCount(a.height, kernel.height) * tileCount(b.width, kernel.width);
}

double fetchFactor(const Family& family, Matrix matrix, bool isPadded) {
    const size_t pitch = isPadded ? paddedPitch(matrix.width) : matrix.pitch;
    const bool isRagged = !isPadded && !rowsAreAligned(matrix);
    return family.fetchFactors[isRagged ? 3 : pitch % 64 == 0 ? 0 : pitch % 16 == 0 ? 1 : 2];
}

// The launches before and after the multiply.
double extraMicroseconds(Plan plan, Matrix a, Matrix b) {
    const auto megabytesToPad = [](Matrix matrix) {
        return 2e-6 * matrix.height * (matrix.width + paddedPitch(matrix.width));
    };
    const double padded =
        (plan.padsA ? megabytesToPad(a) : 0) + (plan.padsB ? megabytesToPad(b) : 0);
    const double megabytesOfC = 4e-6 * a.height * b.width;
    return (padded > 0 ? 2.55 + 0.344 * padded : 0) +
           (plan.slices > 1 ? 1.84 + plan.slices * (0.00384 + 0.108 * megabytesOfC) : 0);
}

// The busiest SM, the L2 cache and the memory each need some time, and the longest decides.
double estimateMicroseconds(Plan plan, Matrix a, Matrix b, int smCount) {
    const Kernel& kernel = *plan.kernel;
    const Family& family = *kernel.family;
    const Costs& costs = kernel.costs;
    const double pieces = tilesOf(kernel, a, b) * plan.slices;
    const double rounds = ceil(pieces / smCount);
    const double waves = ceil(rounds / kernel.blocksPerSm);
    const int steps = tileCount(tileCount(a.width, kernel.depth), plan.slices);

    // What one piece fetches and stores, in thousands. Those at the edges have less to do.
    const bool isDots = kernel.height == 1;
    const double rows =
        std::min(a.height, isDots ? tileCount(kernel.width, b.width) : kernel.height);
    const double columns = std::min(b.width, std::max(kernel.width, 16));
    const double terms = std::min(1.0 * a.width, 1.0 * steps * kernel.depth);
    const double fetched =
        terms *
        (rows * fetchFactor(family, a, plan.padsA) + columns * fetchFactor(family, b, plan.padsB)) /
        1000;
    const double sums = 1.0 * a.height * b.width;
    const double stored = (isDots ? std::min(1.0 * kernel.width, sums) : rows * columns) / 1000;
    const double wholePieces = isDots ? pieces : plan.slices * sums / (rows * columns);
    const bool isRagged = b.width % 4 != 0 || (plan.slices > 1 && a.height % kFragment != 0);
    const int kindOfC = isRagged ? 2 : b.width % 8 != 0 ? 1 : 0;

    const double piece = costs.tile + stored * family.store[kindOfC] +
                         overlapped(steps * costs.step, fetched * costs.fetch);
    const double onSm = rounds * piece + waves * steps * costs.latency;
    const double writing = 4e-6 * sums * plan.slices * family.write[kindOfC];
    const double reading = 2e-6 * a.width * (1.0 * a.height + b.width) * costs.read;
    return costs.start + overlapped(onSm, wholePieces * fetched * family.l2, reading + writing) +
           family.exposed * writing / waves + extraMicroseconds(plan, a, b);
}

// The most slices, none of them empty, that make no more than this many pieces of work in all.
int slicesFor(const Kernel& kernel, Matrix a, Matrix b, int pieces) {
    const int steps = tileCount(a.width, kernel.depth);
    const int room =
        std::min(pieces / tilesOf(kernel, a, b), kWorkspaceBytes / (4.0 * a.height * b.width));
    return kernel.launch == launchWholePipeline
               ? 1
               : tileCount(steps, tileCount(steps, std::max(room, 1)));
}

// Whether a kernel can work on this matrix, or on a padded copy of it, and that is worth an
// estimate. The large kernels may gain from a copy even of aligned rows, if those straddle cache
// lines.
bool suits(const Kernel& kernel, Matrix matrix, Matrix other, bool isPadded) {
    const bool isAligned = rowsAreAligned(matrix);
    switch (kernel.family->copying) {
        case kMustCopy:
            return isPadded ? !isAligned || paddedPitch(matrix.width) != matrix.pitch : isAligned;
        case kCopiesTheSmaller:
            return !isPadded || (!isAligned && 8.0 * matrix.height * matrix.width <=
                                                   1.0 * other.height * other.width);
        default:
            return !isPadded;
    }
}

// Dot products are for matrices with a side shorter than a fragment's, and are counted in an int.
bool suitsShape(const Kernel& kernel, Matrix a, Matrix b) {
    return kernel.family != &kDots || (std::min({a.height, a.width, b.width}) < kFragment &&
                                       std::max(1.0 * a.height * b.width, 1.0 * a.width) < 0x1p30);
}

Plan choosePlan(const std::vector<Kernel>& kernels, Matrix a, Matrix b) {
    const int smCount = deviceAttribute(cudaDevAttrMultiProcessorCount);
    Plan best = {};
    double leastTime = INFINITY;
    for (const Kernel& kernel : kernels) {
        int slicesBefore = 0;
        for (const double piecesPerSm : {0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 6.0}) {
            const int slices = slicesFor(kernel, a, b, piecesPerSm * smCount);
            for (int pads = 0; pads < 4 && slices != slicesBefore; ++pads) {
                const Plan plan = {&kernel, slices, pads % 2 == 1, pads >= 2};
                if (suitsShape(kernel, a, b) && suits(kernel, a, b, plan.padsA) &&
                    suits(kernel, b, a, plan.padsB)) {
                    const double time = estimateMicroseconds(plan, a, b, smCount);
                    if (time < leastTime) {
                        best = plan;
                        leastTime = time;
                    }
                }
            }
            slicesBefore = slices;
        }
    }
    return best;
}

void launchQuickest(const std::vector<Kernel>& kernels, const __half* a, const __half* b, Output c,
                    int depth) {
    const Matrix matrixA = {a, c.height, depth, (size_t)depth};
    const Matrix matrixB = {b, depth, c.width, (size_t)c.width};
    launchPlan(choosePlan(kernels, matrixA, matrixB), matrixA, matrixB, c);
}

#ifndef ABOVE_RUNG_10
void launchHalfMultiply(const __half* a, const __half* b, float* c, int height, int depth,
                        int width) {
    launchQuickest(kernelsForThisGpu(), a, b, {c, height, width}, depth);
}
#endif
