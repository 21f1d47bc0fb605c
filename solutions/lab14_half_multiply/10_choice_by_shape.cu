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
    /*columnsAtOnce=*/1,
    /*fetchFactors=*/{1, 1.66, 1.06, 1.04},
    /*l2=*/0.000237,
    /*store=*/{0.0478, 0.0619, 0.0624},
    /*write=*/{0.958, 1.03, 1.04},
    /*exposed=*/0.15,
    /*adding=*/1.88,
};
const Family kSmall = {
    kNeverCopies,
    /*columnsAtOnce=*/1,
    /*fetchFactors=*/{1, 1.17, 1.34, 6.1},
    /*l2=*/8.85e-05,
    /*store=*/{0.0164, 0.0187, 0.029},
    /*write=*/{0.277, 0.287, 0.335},
    /*exposed=*/0.43,
    /*adding=*/1.95,
};
const Family kLarge = {
    kMustCopy,
    /*columnsAtOnce=*/kPanel,
    /*fetchFactors=*/{1, 1.25, 2.01, 0},
    /*l2=*/0.000192,
    /*store=*/{0.0713, 0.0841, 0.102},
    /*write=*/{0.359, 0.48, 0.651},
    /*exposed=*/0,
    /*adding=*/2.45,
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

// These differ only in their tiles, so one set of costs serves for all.
template <int kHeight, int kWidth>
Kernel specialised() {
    const Costs costs = {6.0, 0.57, kHeight * (kWidth + 24) * 1.64e-5, 0, 0.0121, 0.34};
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
        dots<1, 32, 8>({4.48, 0.0761, 0.0082, 0.429, 0.0264, 0.261}),
        dots<1, 128, 8>({4.27, 0.0397, 0.0077, 0.81, 0.0176, 0.785}),
        dots<1, 512, 8>({4.26, 0.0547, 0.0154, 0.792, 0.0177, 0.75}),
        dots<64, 4, 8>({4.27, 0.0164, 0.129, 0.562, 0.0102, 0.709}),
        dots<256, 1, 4>({4.37, 0.03, 0.0566, 0.293, 0.01, 0.813}),
        dots<256, 1, 8>({4.19, 0.0198, 0.146, 0.56, 0.0101, 0.754}),
        smallTiles<16, 16, 256>({4.28, 0.341, 0.0614, 0.939, 0.0051, 0.429}),
        smallTiles<32, 64, 64>({4.41, 0.318, 0.0528, 0.791, 0.0072, 0.361}),
        smallTiles<64, 32, 64>({4.46, 0.337, 0.0829, 0.732, 0.0074, 0.426}),
        smallTiles<64, 128, 16>({4.36, 0.498, 0.026, 0.654, 0.0055, 0.45}),
    };
    const std::vector<Kernel> forHopper = {
        specialised<64, 64>(),   specialised<64, 96>(),   specialised<64, 128>(),
        specialised<64, 192>(),  specialised<128, 128>(), specialised<128, 160>(),
        specialised<128, 192>(), specialised<128, 256>(), specialised<192, 64>(),
        specialised<192, 128>(), specialised<192, 192>(),
    };
    if (runsAsHopper(specialisedKernel<128, 256>)) {
        kernels.insert(kernels.end(), forHopper.begin(), forHopper.end());
    } else {
        kernels.push_back(pipeline({6.0, 0.57, 0.66, 0, 0.0121, 0.34}));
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
    return (padded > 0 ? 2.42 + 0.345 * padded : 0) +
           (plan.slices > 1
                ? plan.kernel->family->adding + plan.slices * (0.004 + 0.0625 * megabytesOfC)
                : 0);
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
    const double columnsOfB = ceil(columns / family.columnsAtOnce) * family.columnsAtOnce;
    const double terms = std::min(1.0 * a.width, 1.0 * steps * kernel.depth);
    const double fetched = terms *
                           (rows * fetchFactor(family, a, plan.padsA) +
                            columnsOfB * fetchFactor(family, b, plan.padsB)) /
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

// Dot products are for small multiplies with a side shorter than a fragment's. A tile of a single
// fragment reuses nothing, and is for a thin C.
bool suitsShape(const Kernel& kernel, Matrix a, Matrix b) {
    if (kernel.family == &kDots) {
        return std::min({a.height, a.width, b.width}) < kFragment &&
               1.0 * a.height * a.width * b.width <= 1 << 24;
    }
    return kernel.height > kFragment || kernel.width > kFragment ||
           std::min(a.height, b.width) <= 64;
}

Plan choosePlan(const std::vector<Kernel>& kernels, Matrix a, Matrix b, int smCount) {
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
    const int smCount = deviceAttribute(cudaDevAttrMultiProcessorCount);
    launchPlan(choosePlan(kernels, matrixA, matrixB, smCount), matrixA, matrixB, c);
}

#ifndef ABOVE_RUNG_10
void launchHalfMultiply(const __half* a, const __half* b, float* c, int height, int depth,
                        int width) {
    launchQuickest(kernelsForThisGpu(), a, b, {c, height, width}, depth);
}
#endif
