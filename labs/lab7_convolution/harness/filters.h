// The filters that ./lab7 can apply to a picture.
#pragma once

#include <string>
#include <vector>

namespace lab7 {

struct Filter {
    int radius = 0;
    std::vector<float> weights;

    // Weights that add up to zero give negative sums as well, so zero is then shown as middle grey.
    [[nodiscard]] double levelOfZero() const;
};

// Whether the operand is meant as a matrix file, and not as a name.
bool isFilterFile(const std::string& operand);

// Such as "sharpen", or "blur:5" for a radius. Throws a UsageError for any other.
Filter namedFilter(const std::string& operand);

// Throws a FileError unless the file holds a square of odd side, at most 15.
Filter readFilter(const std::string& path);

}  // namespace lab7
