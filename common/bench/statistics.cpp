#include "bench/statistics.h"

#include <algorithm>
#include <cstddef>

namespace course {
namespace {

double quantile(const std::vector<double>& sorted, double fraction) {
    const double position = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, sorted.size() - 1);
    const double weight = position - static_cast<double>(below);
    return sorted[below] * (1 - weight) + sorted[above] * weight;
}

}  // namespace

Summary summarize(std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    const double median = quantile(samples, 0.5);
    const double middleHalf = quantile(samples, 0.75) - quantile(samples, 0.25);
    return {median, middleHalf / median, static_cast<int>(samples.size())};
}

}  // namespace course
