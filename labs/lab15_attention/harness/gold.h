// Lab 15's right answer, worked out on the CPU in double precision.
#pragma once

#include <cstddef>
#include <vector>

namespace lab15 {

inline constexpr std::size_t kColumns = 64;

// Each matrix has the rows of one head after those of another.
struct Inputs {
    const std::vector<float>& q;
    const std::vector<float>& k;
    const std::vector<float>& v;
    std::size_t length;

    [[nodiscard]] std::size_t rows() const { return q.size() / kColumns; }
    // The first row of the head that this row is in.
    [[nodiscard]] std::size_t headOf(std::size_t row) const { return row - row % length; }
    [[nodiscard]] double score(std::size_t query, std::size_t key) const;
};

std::vector<double> computeGold(const Inputs& in);

// For each value of gold, how far from it a result may be. Exact scores, however large, get about
// the room that a plain case's do.
std::vector<double> computeAllowedErrors(const Inputs& in, bool areScoresExact = false);

}  // namespace lab15
