#include "gold.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "allowed_error.h"

namespace lab15 {
namespace {

// The softmax of a query's scores, with the keys from the start of its head up to its own row.
std::vector<double> weightsOf(const Inputs& in, std::size_t row) {
    std::vector<double> weights;
    for (std::size_t key = in.headOf(row); key <= row; ++key) {
        weights.push_back(in.score(row, key));
    }
    const double maximum = *std::max_element(weights.begin(), weights.end());
    double total = 0;
    for (double& weight : weights) {
        weight = std::exp(weight - maximum);
        total += weight;
    }
    for (double& weight : weights) {
        weight /= total;
    }
    return weights;
}

std::vector<float> sizesOf(std::vector<float> values) {
    std::transform(values.begin(), values.end(), values.begin(), fabsf);
    return values;
}

}  // namespace

double Inputs::score(std::size_t query, std::size_t key) const {
    std::array<double, 4> sums{};  // A single sum would keep the CPU waiting for each addition.
    for (std::size_t d = 0; d < kColumns; d += sums.size()) {
        for (std::size_t i = 0; i < sums.size(); ++i) {
            sums[i] += double{q[query * kColumns + d + i]} * k[key * kColumns + d + i];
        }
    }
    return (sums[0] + sums[1] + sums[2] + sums[3]) / 8;
}

std::vector<double> computeGold(const Inputs& in) {
    std::vector<double> out(in.q.size());
    for (std::size_t row = 0; row < in.rows(); ++row) {
        const float* value = &in.v[in.headOf(row) * kColumns];
        for (const double weight : weightsOf(in, row)) {
            for (std::size_t d = 0; d < kColumns; ++d) {
                out[row * kColumns + d] += weight * value[d];
            }
            value += kColumns;
        }
    }
    return out;
}

std::vector<double> computeAllowedErrors(const Inputs& in, bool areScoresExact) {
    constexpr double kPlainScore = 4;
    const std::vector<float> q = sizesOf(in.q);
    const std::vector<float> k = sizesOf(in.k);
    const std::vector<float> v = sizesOf(in.v);
    const Inputs positive{q, k, v, in.length};
    const std::vector<double> averages = computeGold({in.q, in.k, v, in.length});

    std::vector<double> allowed(averages.size());
    std::array<float, kColumns> largest{};
    for (std::size_t row = 0; row < in.rows(); ++row) {
        double score = 0;
        for (std::size_t key = in.headOf(row); key <= row; ++key) {
            score = std::max(score, positive.score(row, key));
        }
        score = areScoresExact ? kPlainScore : score;
        const int keys = static_cast<int>(row % in.length) + 1;
        for (std::size_t d = 0, i = row * kColumns; d < kColumns; ++d, ++i) {
            largest[d] = keys == 1 ? v[i] : std::max(largest[d], v[i]);
            allowed[i] = allowedError({keys, score, averages[i], largest[d]});
        }
    }
    return allowed;
}

}  // namespace lab15
