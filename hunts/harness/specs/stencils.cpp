// Kernels in which a cell's neighbours decide its value: on a ring, in an image or in a cube.
#include <cmath>
#include <cstdlib>

#include "hunt_spec.h"

namespace spec::hunts {
namespace {

Values diffusedRings(const Inputs& in, const Sizes& n) {
    Values heat = in[0];
    for (int step = 0; step < n[1]; ++step) {
        heat = tabulated(heat.size(), [&](int i) {
            const int first = i - i % 512;
            return heat[i] / 2 + (heat[first + (i + 1) % 512] + heat[first + (i + 511) % 512]) / 4;
        });
    }
    return heat;
}

Spec rings(int number, const std::string& function) {
    const auto cells = [](const Sizes& n) { return 512 * n[0]; };
    return specOf({number,
                   function,
                   {{"rings"}, {"steps"}},
                   {{1, 1}, {2, 5}, {9, 3}},
                   {{"in", Scalar::kFloat, cells, 100}},
                   {"out", Scalar::kFloat, cells},
                   diffusedRings,
                   1e-3});
}

const Registration kSharedRings(rings(103, "launchSharedRings"));
const Registration kRegisterRings(rings(118, "launchRegisterRings"));

Values sevenPoints(const Values& in, int side, double ofItself, double ofNeighbours) {
    return tabulated(in.size(), [&](int i) {
        double sum = ofItself * in[i];
        for (const int stride : {1, side, side * side}) {
            if (const int place = i / stride % side; place == 0 || place == side - 1) {
                return 0.0;
            }
            sum += ofNeighbours * (in[i - stride] + in[i + stride]);
        }
        return sum;
    });
}

template <int kSide>
int cellsOfCubes(const Sizes& n) {
    return kSide * kSide * kSide * n[0];
}

const Registration kSmoothCubes(specOf({106,
                                        "launchSmoothCubes",
                                        {{"cubes"}},
                                        {{1}, {3}},
                                        {{"in", Scalar::kFloat, cellsOfCubes<16>, 100}},
                                        {"out", Scalar::kFloat, cellsOfCubes<16>},
                                        [](const Inputs& in, const Sizes&) {
                                            return sevenPoints(in[0], 16, 0.4, 0.1);
                                        },
                                        1e-3}));

const Registration kLaplacian(specOf({112,
                                      "launchLaplacian",
                                      {{"cubes"}},
                                      {{1}, {2}},
                                      {{"in", Scalar::kDouble, cellsOfCubes<24>, 1000}},
                                      {"out", Scalar::kDouble, cellsOfCubes<24>},
                                      [](const Inputs& in, const Sizes&) {
                                          return sevenPoints(in[0], 24, -6, 1);
                                      }}));

constexpr int kImageWidth = 75;
constexpr int kImagePixels = 62 * kImageWidth;

Values blurredGrey(const Inputs& in, const Sizes& n) {
    const Values grey = tabulated(kImagePixels * n[0], [&](int i) {
        return std::floor((54 * in[0][3 * i] + 183 * in[0][3 * i + 1] + 19 * in[0][3 * i + 2]) /
                          256);
    });
    return tabulated(grey.size(), [&](int i) {
        double sum = 0;
        int count = 0;
        for (int near = 0; near < 9; ++near) {
            const int j = i + (near / 3 - 1) * kImageWidth + near % 3 - 1;
            if (j >= 0 && j / kImagePixels == i / kImagePixels &&
                std::abs(j % kImageWidth - i % kImageWidth) <= 1) {
                sum += grey[j];
                ++count;
            }
        }
        return std::floor(sum / count);
    });
}

const Registration kGreyBlur(specOf(
    {110,
     "launchGreyBlur",
     {{"images"}},
     {{1}, {2}},
     {{"colour", Scalar::kUint8, [](const Sizes& n) { return 3 * kImagePixels * n[0]; }, 256}},
     {"out", Scalar::kUint8, [](const Sizes& n) { return kImagePixels * n[0]; }},
     blurredGrey}));

}  // namespace
}  // namespace spec::hunts
