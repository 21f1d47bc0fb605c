#include "gold.h"

#include <cmath>

namespace lab11 {

std::vector<double> computeGold(const Inputs& in) {
    std::vector<double> y(in.height());
    for (int row = 0; row < in.height(); ++row) {
        for (int i = in.rowStarts[row]; i < in.rowStarts[row + 1]; ++i) {
            y[row] += in.term(i);
        }
    }
    return y;
}

std::vector<double> magnitudesOf(const Inputs& in) {
    std::vector<double> magnitudes(in.height());
    for (int row = 0; row < in.height(); ++row) {
        for (int i = in.rowStarts[row]; i < in.rowStarts[row + 1]; ++i) {
            magnitudes[row] += std::abs(in.term(i));
        }
    }
    return magnitudes;
}

}  // namespace lab11
