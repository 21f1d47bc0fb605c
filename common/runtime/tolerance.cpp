#include "runtime/tolerance.h"

#include <cfloat>
#include <cmath>

namespace course {
namespace {

// The most that one rounding changes a float, relatively, plus room for gold's own rounding.
constexpr double kRounding = FLT_EPSILON / 2.0 + DBL_EPSILON;

// A term is rounded once as a product, and once in each of at most terms - 1 additions.
// This is (1 + kRounding)^terms - 1.
double roundingGrowth(double terms) {
    return std::expm1(terms * std::log1p(kRounding));
}

}  // namespace

Tolerance::Tolerance(std::size_t terms)
    : relative_(roundingGrowth(static_cast<double>(terms))),
      // Each product and partial sum under FLT_MIN may be flushed to zero, as atomicAdd does.
      absolute_(2 * static_cast<double>(terms) * FLT_MIN * (1 + relative_)) {}

bool Tolerance::mayOverflow(double magnitude) const {
    return magnitude + allowedError(magnitude) > FLT_MAX;
}

}  // namespace course
