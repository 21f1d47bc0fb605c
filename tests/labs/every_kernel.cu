// Runs each kernel that lab 3's top rung can choose, whole and in slices, on whichever device it is
// started on. The cost model would pick most of them only at shapes too large for the simulator.
#include <cstdio>
#include <cstring>
#include <vector>

#include "../../solutions/lab3_matrix_multiply/14_cost_model.cu"  // NOLINT(bugprone-suspicious-include)
#include "runtime/device_buffer.h"
#include "runtime/inputs.h"

namespace {

// Makes an element of a fraction in [0, 1).
using Shaping = float (*)(float);

float signedFraction(float fraction) {
    return 2 * fraction - 1;
}

std::vector<float> shaped(std::size_t count, int seed, Shaping shaping) {
    std::vector<float> values = course::randomFractions(count, seed);
    std::transform(values.begin(), values.end(), values.begin(), shaping);
    return values;
}

// A sum in double must be rounded once. Any other may be off by a few roundings of its terms'
// sizes.
bool isRight(const Kernel& kernel, int height, int terms, int width, int slices,
             Shaping ofM = signedFraction, Shaping ofN = signedFraction) {
    const std::vector<float> m = shaped(height * terms, 1, ofM);
    const std::vector<float> n = shaped(terms * width, 2, ofN);
    course::DeviceBuffer<float> onDevice[] = {course::DeviceBuffer(m), course::DeviceBuffer(n),
                                              course::DeviceBuffer<float>(height * width)};
    const Matrix mMatrix = {height, terms, onDevice[0].data()};
    const Matrix nMatrix = {terms, width, onDevice[1].data()};
    const Matrix pMatrix = {height, width, onDevice[2].data()};
    const Choice choice = {kernel, 1, {}};
    const Plan plan = {&choice, sliceTermsFor(kernel, mMatrix, pMatrix, slices), {}, {}, {}};
    const auto multiply = [&] {
        onDevice[2].poison();
        launchPlan(plan, mMatrix, nMatrix, pMatrix);
        CUDA_CHECK(cudaGetLastError());
        return onDevice[2].toHost();
    };

    const std::vector<float> p = multiply();
    bool isRight = slices == 1 || std::memcmp(p.data(), multiply().data(), 4 * p.size()) == 0;
    for (int i = 0; i < height * width; ++i) {
        double sum = 0;
        double size = 0;
        for (int k = 0; k < terms; ++k) {
            const double product = double{m[i / width * terms + k]} * n[k * width + i % width];
            sum += product;
            size += std::fabs(product);
        }
        const double allowed = kernel.sumBytes == sizeof(double)
                                   ? 0x1p-24 * std::fabs(sum) + 0x1p-45 * size
                                   : 0x1p-20 * size;
        isRight = isRight && std::fabs(p[i] - sum) <= allowed;
    }
    if (!isRight) {
        std::printf("Tiles of %dx%dx%d are wrong at %dx%dx%d in %d slices.\n", kernel.height,
                    kernel.depth, kernel.width, height, terms, width, slices);
    }
    return isRight;
}

// Values that try the splitting into two parts.
bool splitsWell(const Kernel& kernel) {
    // TF32 rounds all of these down, and the tensor cores' own sums lean the same way.
    const Shaping justOverTf32 = [](float fraction) { return 1 + (1 + fraction) / 4200; };
    // The high part of the largest floats must not round up to infinity.
    const Shaping huge = [](float fraction) { return FLT_MAX * (1 - fraction / 10000); };
    const Shaping tiny = [](float fraction) { return std::ldexp(fraction, -100); };
    return isRight(kernel, 70, 259, 67, 1, justOverTf32, justOverTf32) &&
           isRight(kernel, 70, 259, 67, 1, huge, tiny);
}

// The widths leave every remainder by 4, so that rows start at every alignment.
bool isRight(const Kernel& kernel) {
    const int h = kernel.height;
    const int d = kernel.depth;
    const int w = kernel.width;
    if (kernel.hasOneStep) {
        return isRight(kernel, 1, 1, 1, 1) && isRight(kernel, h, d, w, 1) &&
               isRight(kernel, 9 * h + 1, d - 1, 2 * w + 1, 1) &&
               isRight(kernel, 2 * h - 1, d, w / 2 + 3, 1) && isRight(kernel, h + 2, d, 3, 1);
    }
    return isRight(kernel, 1, 1, 1, 1) && isRight(kernel, h + 3, 2 * d + 4, w + 4, 2) &&
           isRight(kernel, h, 2 * d, w, 1) && isRight(kernel, h + 1, 4 * d + 3, w + 2, 1) &&
           isRight(kernel, 9 * h + 1, 2, 2 * w + 1, 1) &&
           isRight(kernel, h + 2, 2 * d + 1, w + 3, 3) && isRight(kernel, 2, 37 * d + 2, 3, 38) &&
           (!kernel.splitsFloats || splitsWell(kernel));
}

}  // namespace

int main() {
    int right = 0;
    int wrong = 0;
    for (const Choice& choice : kChoices) {
        if (!usesWarpgroups(choice.kernel) || compiledCapability() == 90) {
            ++(isRight(choice.kernel) ? right : wrong);
        }
    }
    std::printf("%d of %zu kernels are right, and %d wrong.\n", right, std::size(kChoices), wrong);
    return wrong == 0 ? 0 : 1;
}
