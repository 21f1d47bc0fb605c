// Kernels whose every output comes from a window of the input, or from one element of it.
#include <algorithm>

#include "hunt_spec.h"

namespace spec::hunts {
namespace {

Values filtered(const Inputs& in, int count) {
    return tabulated(count, [&](int i) {
        double sum = 0;
        for (std::size_t k = 0; k < in[1].size(); ++k) {
            sum += in[0][i + k] * in[1][k];
        }
        return sum;
    });
}

const Registration kDirectFilter(
    specOf({101,
            "launchDirectFilter",
            {{"blocks"}, {"count"}},
            {{1, 3}, {3, 1}, {33, 7}},
            {{"in", Scalar::kFloat, [](const Sizes& n) { return 128 * n[0] + n[1] - 1; }, 100},
             {"taps", Scalar::kFloat, [](const Sizes& n) { return n[1]; }, 100}},
            {"out", Scalar::kFloat, [](const Sizes& n) { return 128 * n[0]; }},
            [](const Inputs& in, const Sizes& n) { return filtered(in, 128 * n[0]); }}));

const Registration kTiledFilter(
    specOf({113,
            "launchTiledFilter",
            {{"blocks"}},
            {{1}, {9}},
            {{"in", Scalar::kFloat, [](const Sizes& n) { return 512 * n[0] + 64; }, 100},
             {"taps", Scalar::kFloat, [](const Sizes&) { return 64; }, 100}},
            {"out", Scalar::kFloat, [](const Sizes& n) { return 512 * n[0]; }},
            [](const Inputs& in, const Sizes& n) { return filtered(in, 512 * n[0]); }}));

Values medians(const Inputs& in, const Sizes& n) {
    return tabulated(128 * n[0], [&](int i) {
        Values window(in[0].begin() + i, in[0].begin() + i + n[1]);
        std::sort(window.begin(), window.end());
        return window[n[1] / 2];
    });
}

Spec medianFilter(int number, const std::string& function) {
    return specOf(
        {number,
         function,
         {{"blocks"}, {"window", 1, 25}},
         {{1, 3}, {2, 25}, {3, 1}, {33, 6}},
         {{"in", Scalar::kFloat, [](const Sizes& n) { return 128 * n[0] + n[1] - 1; }, 1000}},
         {"out", Scalar::kFloat, [](const Sizes& n) { return 128 * n[0]; }},
         medians});
}

const Registration kInsertionMedian(medianFilter(108, "launchInsertionMedian"));
const Registration kSelectionMedian(medianFilter(109, "launchSelectionMedian"));

Values digitSums(const Inputs& in, const Sizes& n) {
    return tabulated(in[0].size(), [&](int i) {
        int sum = 0;
        for (auto rest = static_cast<int>(in[0][i]); rest > 0; rest /= n[1]) {
            sum += rest % n[1];
        }
        return sum;
    });
}

const Registration kDigitSums(
    specOf({102,
            "launchDigitSums",
            {{"blocks"}, {"base", 2}},
            {{1, 10}, {3, 2}, {33, 7}},
            {{"in", Scalar::kUint32, [](const Sizes& n) { return 128 * n[0]; }, 100000}},
            {"out", Scalar::kUint32, [](const Sizes& n) { return 128 * n[0]; }},
            digitSums}));

Values packedPixels(const Inputs& in, const Sizes& n) {
    return tabulated(1024 * n[0], [&](int i) {
        const double* red = &in[0][i / 1024 * 4096 + i % 1024];
        return red[0] + 0x1p8 * red[1024] + 0x1p16 * red[2048] + 0x1p24 * red[3072];
    });
}

const Registration kPackPixels(
    specOf({107,
            "launchPackPixels",
            {{"images"}},
            {{1}, {3}},
            {{"planes", Scalar::kUint8, [](const Sizes& n) { return 4096 * n[0]; }, 256}},
            {"pixels", Scalar::kUint32, [](const Sizes& n) { return 1024 * n[0]; }},
            packedPixels}));

}  // namespace
}  // namespace spec::hunts
