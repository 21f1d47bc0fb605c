// Runs each kernel that lab 14's top rung can choose, on whichever device it is started on. The
// estimates would pick most of them only at shapes too large for the simulator.
#include <cstdio>
#include <random>
#include <vector>

#include "../../solutions/lab14_half_multiply/11_shifted_rows.cu"  // NOLINT(bugprone-suspicious-include)
#include "runtime/device_buffer.h"

namespace {

// Small whole numbers, whose sums are exact in any order.
std::vector<__half> wholeNumbers(int count, int seed) {
    std::mt19937 random(seed);
    std::vector<__half> values(count);
    for (__half& value : values) {
        value = static_cast<float>(random() % 9) - 4;
    }
    return values;
}

// Each matrix starts `offset` elements into its buffer, as a part of a larger one might.
template <typename Launch>
bool multipliesRightly(int height, int depth, int width, int offset, const Launch& launch) {
    const std::vector<__half> a = wholeNumbers(offset + height * depth, 1);
    const std::vector<__half> b = wholeNumbers(offset + depth * width, 2);
    course::DeviceBuffer<__half> onDeviceA(a);
    course::DeviceBuffer<__half> onDeviceB(b);
    course::DeviceBuffer<float> onDeviceC(offset + height * width);
    onDeviceC.poison();
    launch(Matrix{onDeviceA.data() + offset, height, depth, static_cast<size_t>(depth)},
           Matrix{onDeviceB.data() + offset, depth, width, static_cast<size_t>(width)},
           Output{onDeviceC.data() + offset, height, width});
    const std::vector<float> c = onDeviceC.toHost();
    const std::vector<float> ofA(a.begin() + offset, a.end());
    const std::vector<float> ofB(b.begin() + offset, b.end());
    for (int i = 0; i < height * width; ++i) {
        float sum = 0;
        for (int k = 0; k < depth; ++k) {
            sum += ofA[i / width * depth + k] * ofB[k * width + i % width];
        }
        if (c[offset + i] != sum) {
            std::printf("Element %d is wrong at %dx%dx%d.\n", i, height, depth, width);
            return false;
        }
    }
    return true;
}

bool isRight(const Kernel& kernel, int height, int depth, int width, int pieces, int offset = 0) {
    return multipliesRightly(height, depth, width, offset, [&](Matrix a, Matrix b, Output c) {
        launchPlan({&kernel, slicesFor(kernel, a, b, pieces), !suits(kernel, a, b, false),
                    !suits(kernel, b, a, false)},
                   a, b, c);
    });
}

// In turn: the least there is; ragged tiles of aligned rows, and then of others; matrices that
// start anywhere; enough steps to go round a ring; and slices, stored by the TMA and by hand.
bool isRight(const Kernel& kernel) {
    const int h = kernel.height;
    const int d = kernel.depth;
    const int w = kernel.width;
    const bool isDots = kernel.family == &kDots;
    return isRight(kernel, 1, 1, 1, 0) && isRight(kernel, h + 3, d + 8, w + 8, 0) &&
           isRight(kernel, h + 1, d + 3, w + 1, 8) && isRight(kernel, 5, 8, 8, 0, /*offset=*/1) &&
           isRight(kernel, 3, (isDots ? 1 : 9) * d + 2, 12, 0) &&
           (kernel.family != &kLarge || isRight(kernel, 16, 2 * d, 8, 2)) &&
           isRight(kernel, 2, 2 * d + 1, 3, 18);
}

// More tiles than SMs, in several bands, so that a persistent block takes a second tile. Three
// boxes of sums make a tile end with the box that the next begins with.
bool takesSeveralTiles() {
    const int tilesDown = deviceAttribute(cudaDevAttrMultiProcessorCount) / 2 + 1;
    return isRight(specialised<64, 96>(), tilesDown * 64 - 1, 8, 96 + 8, 0);
}

// Each way of sharing the slices among the threads that add them up, for sums in fours and single.
bool addsManySlices() {
    const Kernel kernel = smallTiles<64, 128, 16>({});
    return isRight(kernel, 2, 9 * 16, 6, 9) && isRight(kernel, 3, 33 * 16, 3, 33);
}

// The last few halves of a matrix lie in several rows, and in two steps or two tiles.
bool placesTails(const Kernel& kernel) {
    return isRight(kernel, kernel.height + 1, 3, 1, 0, /*offset=*/4) &&
           isRight(kernel, 1, kernel.depth + 2, 1, 0, /*offset=*/5) &&
           isRight(kernel, 1, 1, kernel.width + 2, 0, /*offset=*/5);
}

// As a GPU of capability 7.5 runs it.
void launchTwoStages(Matrix a, Matrix b, Output c) {
    CUDA_CHECK(cudaFuncSetAttribute(pipelineKernel<2>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    2 * sizeof(Stage)));
    pipelineKernel<2><<<1, kBlockSize, 2 * sizeof(Stage)>>>(a, b, c);
}

void launchTopRung(Matrix a, Matrix b, Output c) {
    launchHalfMultiply(a.elements, b.elements, c.elements, c.height, a.width, c.width);
}

}  // namespace

int main() {
    int right = 0;
    int wrong = 0;
    const auto count = [&](bool isGood) { ++(isGood ? right : wrong); };
    const std::vector<Kernel> kernels = kernelsWithShifted();
    for (const Kernel& kernel : kernels) {
        count(isRight(kernel) && (kernel.family != &kShifted || placesTails(kernel)));
    }
    if (runsAsHopper(specialisedKernel<128, 256>)) {
        count(takesSeveralTiles());
    }
    count(addsManySlices());
    count(multipliesRightly(20, 200, 24, 0, launchTwoStages));
    count(multipliesRightly(300, 3, 2, 1, launchTopRung));

    const Matrix large = {nullptr, 4096, 4096, 4096};
    const Kernel& chosen = *choosePlan(kernels, large, large, /*smCount=*/132).kernel;
    std::printf("%d kernels are right, and %d wrong. Large squares get tiles of %d x %d.\n", right,
                wrong, chosen.height, chosen.width);
    return wrong == 0 ? 0 : 1;
}
