// Seeded sparse matrices of any sizes. A case's variant says of which kind:
//
//   (none), random, real   rows of 0.5 to 1.5 times the mean length, with columns anywhere
//   band        the same rows, with neighbouring columns round the diagonal
//   stencil     equal rows: each is a point of a cubic grid that wraps round, with its neighbours
//   gaps        most rows are empty: the first, the last, a long run, and others at random
//   long        the first, the middle and the last row have nearly all the nonzeros
//   power-law   a few rows are very long and a few columns very popular, as in a graph of links
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

#include "grader/describe/spec.h"

namespace lab11 {

// The variant whose numbers use all of a float's bits, and have both signs. In any other, no sum
// is ever rounded.
inline constexpr const char* kRealVariant = "real";

// Their terms are whole numbers of sixteenths, of which a float holds all up to 2^24 exactly.
inline constexpr double kLargestExactSum = 0x1p24 / 16;

std::vector<int> makeRowStarts(const std::string& variant, int height, int nonzeros,
                               spec::Random& random);

// From a point of a cubic grid to the `count` points that are nearest to it, in ascending order.
std::vector<int> stencilOffsets(int points, int count);

// Of a row's j-th nonzero, for a fraction in [0, 1). The places ascend along the row. Cubing them
// crowds them into the first columns, and adding j keeps them apart.
__host__ __device__ inline int scatteredColumn(int j, int length, int width, double fraction,
                                               bool isSkewed) {
    const double place = (j + fraction) / length;
    const int room = width > length ? width - length + 1 : 0;
    return (j + static_cast<int>((isSkewed ? place * place * place : place) * room)) % width;
}

// rowStarts, columns, values and x.
spec::Arrays generate(const spec::Question& question, spec::Random& random);

// The same, for nonzeros whose places are given, with numbers whose sums are exact in any order.
spec::Arrays withExactNumbers(const spec::Array& rowStarts, const spec::Array& columns, int width,
                              spec::Random& random);

// The error allowed in each row. The handout derives it.
void tolerate(const spec::Question& question, spec::Key& key);

}  // namespace lab11
