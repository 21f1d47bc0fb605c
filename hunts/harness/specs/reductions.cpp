// Kernels that take a sum or a minimum over points, bodies, rows or groups.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "hunt_spec.h"

namespace spec::hunts {
namespace {

Values clusterSums(const Inputs& in, const Sizes& /*sizes*/) {
    Values sums(12);
    for (std::size_t i = 0; i < in[0].size(); i += 2) {
        const Values distances = tabulated(4, [&](int k) {
            return std::pow(in[0][i] - in[1][2 * k], 2) +
                   std::pow(in[0][i + 1] - in[1][2 * k + 1], 2);
        });
        const auto nearest =
            std::min_element(distances.begin(), distances.end()) - distances.begin();
        sums[3 * nearest] += in[0][i];
        sums[3 * nearest + 1] += in[0][i + 1];
        sums[3 * nearest + 2] += 1;
    }
    return sums;
}

const Registration kClusterSums(
    specOf({104,
            "launchClusterSums",
            {{"blocks"}},
            {{1}, {3}, {9}},
            {{"points", Scalar::kInt32, [](const Sizes& n) { return 512 * n[0]; }, 30},
             {"centres", Scalar::kInt32, [](const Sizes&) { return 8; }, 30}},
            {"sums", Scalar::kInt32, [](const Sizes&) { return 12; }},
            clusterSums}));

Values leastDistances(const Inputs& in, const Sizes& n) {
    const int count = 64 * n[0];
    return tabulated(count, [&](int i) {
        Values distances(32);
        for (int j = 0; j < 32 * n[1]; ++j) {
            distances[j / n[1]] += std::pow(in[0][j % n[1] * count + i] - in[1][j], 2);
        }
        return *std::min_element(distances.begin(), distances.end());
    });
}

const Registration kNearestCentre(
    specOf({105,
            "launchNearestCentre",
            {{"blocks"}, {"dimensions"}},
            {{1, 2}, {3, 1}, {13, 5}},
            {{"points", Scalar::kFloat, [](const Sizes& n) { return 64 * n[0] * n[1]; }, 100},
             {"centres", Scalar::kFloat, [](const Sizes& n) { return 32 * n[1]; }, 100}},
            {"out", Scalar::kFloat, [](const Sizes& n) { return 64 * n[0]; }},
            leastDistances}));

Values accelerations(const Inputs& in, const Sizes& n) {
    return tabulated(3 * 256 * n[0], [&](int i) {
        const double* own = &in[0][i / 3 * 4];
        double sum = 0;
        for (int j = 0; j < 256; ++j) {
            const double* other = &in[0][(i / 3 / 256 * 256 + j) * 4];
            const double r = std::hypot(other[0] - own[0], other[1] - own[1], other[2] - own[2]);
            sum += other[3] * (other[i % 3] - own[i % 3]) * std::pow(r * r + 4, -1.5);
        }
        return sum;
    });
}

const Registration kGravity(
    specOf({114,
            "launchGravity",
            {{"systems"}},
            {{1}, {4}},
            {{"bodies", Scalar::kFloat, [](const Sizes& n) { return 4 * 256 * n[0]; }, 100}},
            {"accelerations", Scalar::kFloat, [](const Sizes& n) { return 3 * 256 * n[0]; }},
            accelerations,
            2e-3}));

Values normalized(Values rows, int width) {
    for (auto row = rows.begin(); row != rows.end(); row += width) {
        const double mean = std::accumulate(row, row + width, 0.0) / width;
        std::for_each(row, row + width, [&](double& value) { value -= mean; });
        const double deviation = std::sqrt(std::inner_product(row, row + width, row, 0.0) / width);
        std::for_each(row, row + width, [&](double& value) { value /= deviation; });
    }
    return rows;
}

// With 16 values or more, no row is constant.
const Registration kNormalizeRows(
    specOf({116,
            "launchNormalizeRows",
            {{"blocks"}, {"width", 16}},
            {{1, 19}, {2, 64}, {7, 150}},
            {{"in", Scalar::kFloat, [](const Sizes& n) { return 4 * n[0] * n[1]; }, 100}},
            {"out", Scalar::kFloat, [](const Sizes& n) { return 4 * n[0] * n[1]; }},
            [](const Inputs& in, const Sizes& n) { return normalized(in[0], n[1]); },
            2e-4}));

const Registration kNormalizeInRegisters(
    specOf({117,
            "launchNormalizeInRegisters",
            {{"blocks"}},
            {{1}, {3}},
            {{"in", Scalar::kFloat, [](const Sizes& n) { return 4 * 768 * n[0]; }, 100}},
            {"out", Scalar::kFloat, [](const Sizes& n) { return 4 * 768 * n[0]; }},
            [](const Inputs& in, const Sizes&) { return normalized(in[0], 768); },
            2e-4}));

Values groupSums(const Inputs& in, const Sizes& n) {
    Values sums(64);
    for (int i = 0; i < n[0]; ++i) {
        sums[static_cast<int>(in[0][i])] += in[1][i];
    }
    return sums;
}

void favourFirstGroup(Inputs& in, const Sizes& /*sizes*/) {
    std::replace_if(in[0].begin(), in[0].end(), [](double group) { return group >= 64; }, 0);
}

const Registration kGroupSums(
    specOf({120,
            "launchGroupSums",
            {{"n"}},
            {{5}, {700}, {5001}},
            {{"groups", Scalar::kInt32, [](const Sizes& n) { return n[0]; }, 160},
             {"values", Scalar::kFloat, [](const Sizes& n) { return n[0]; }, 100}},
            {"sums", Scalar::kFloat, [](const Sizes&) { return 64; }},
            groupSums,
            0,
            favourFirstGroup}));

}  // namespace
}  // namespace spec::hunts
