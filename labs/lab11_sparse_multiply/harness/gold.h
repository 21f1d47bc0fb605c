// Lab 11's right answer, worked out on the CPU in double precision.
#pragma once

#include <vector>

namespace lab11 {

// The lab's inputs on the host, as sparse_multiply.h describes them.
struct Inputs {
    const std::vector<int>& rowStarts;
    const std::vector<int>& columns;
    const std::vector<float>& values;
    const std::vector<float>& x;

    [[nodiscard]] int height() const { return static_cast<int>(rowStarts.size()) - 1; }
    [[nodiscard]] int lengthOf(int row) const { return rowStarts[row + 1] - rowStarts[row]; }
    // The product of two floats is exact in a double.
    [[nodiscard]] double term(int i) const { return double{values[i]} * x[columns[i]]; }
};

// From the spec's four input arrays.
template <typename Arrays>
Inputs inputsIn(const Arrays& arrays) {
    return {arrays[0].template as<int>(), arrays[1].template as<int>(), arrays[2].floats(),
            arrays[3].floats()};
}

// The matrix times x.
std::vector<double> computeGold(const Inputs& in);

// For each row, the sum of its terms without their signs. That bounds its rounding errors.
std::vector<double> magnitudesOf(const Inputs& in);

}  // namespace lab11
