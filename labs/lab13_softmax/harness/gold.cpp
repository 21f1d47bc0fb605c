#include "gold.h"

#include <algorithm>

namespace lab13 {

std::vector<double> computeGold(const std::vector<float>& in, std::size_t columns) {
    std::vector<double> out(in.size());
    for (std::size_t first = 0; first < in.size(); first += columns) {
        const double rowMax = *std::max_element(&in[first], &in[first] + columns);
        double sum = 0;
        for (std::size_t i = first; i < first + columns; ++i) {
            out[i] = std::exp(in[i] - rowMax);
            sum += out[i];
        }
        for (std::size_t i = first; i < first + columns; ++i) {
            out[i] /= sum;
        }
    }
    return out;
}

std::vector<double> allowedErrors(const std::vector<float>& in, std::size_t columns,
                                  const std::vector<double>& gold) {
    std::vector<double> allowed(in.size());
    for (std::size_t first = 0; first < in.size(); first += columns) {
        const auto [least, most] = std::minmax_element(&in[first], &in[first] + columns);
        // Nothing rounds in the lowest rows, so their size must not widen the tolerance.
        const double rowMax = *least == kLowest && *most <= kLowest / 2 ? 0 : *most;
        for (std::size_t i = first; i < first + columns; ++i) {
            allowed[i] = allowedError(gold[i], rowMax, static_cast<double>(columns),
                                      *least == 0 && *most == 0);
        }
    }
    return allowed;
}

}  // namespace lab13
