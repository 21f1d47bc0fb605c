#include "runtime/tolerance.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <vector>

#include "runtime/inputs.h"

namespace {

using course::Tolerance;

float treeSum(std::vector<float> terms) {
    for (std::size_t step = 1; step < terms.size(); step *= 2) {
        for (std::size_t i = 0; i + step < terms.size(); i += 2 * step) {
            terms[i] += terms[i + step];
        }
    }
    return terms[0];
}

}  // namespace

TEST_CASE("The tolerance is one rounding a term, times the magnitude", "[runtime][tolerance]") {
    CHECK(std::abs(Tolerance(1).allowedError(0x1p24) - 1) < 1e-6);
    CHECK(std::abs(Tolerance(16).allowedError(3 * 0x1p24) - 48) < 1e-4);
    // (1 + 1/n)^n tends to e.
    CHECK(std::abs(Tolerance(1 << 24).allowedError(1) - 1.71828) < 1e-5);
}

TEST_CASE("Float sums in any order are within the tolerance", "[runtime][tolerance]") {
    for (const std::size_t n : {1, 2, 17, 1024, 100003}) {
        for (const float shift : {0.0F, 0.5F}) {
            const std::vector<float> a = course::randomFractions(n, 1);
            const std::vector<float> b = course::randomFractions(n, 2);
            std::vector<float> terms;
            double gold = 0;
            double magnitude = 0;
            float fused = 0;
            for (std::size_t i = 0; i < n; ++i) {
                const double product = static_cast<double>(a[i] - shift) * b[i];
                gold += product;
                magnitude += std::abs(product);
                terms.push_back(static_cast<float>(product));
                fused = std::fma(a[i] - shift, b[i], fused);
            }

            const float inOrder = std::accumulate(terms.begin(), terms.end(), 0.0F);
            const float tree = treeSum(terms);
            std::sort(terms.begin(), terms.end());
            const float rising = std::accumulate(terms.begin(), terms.end(), 0.0F);
            const float falling = std::accumulate(terms.rbegin(), terms.rend(), 0.0F);
            for (const float sum : {fused, inOrder, tree, rising, falling}) {
                CAPTURE(n, shift, sum, gold);
                CHECK(std::abs(sum - gold) <= Tolerance(n).allowedError(magnitude));
            }
        }
    }
}

TEST_CASE("The worst order uses nearly all of the tolerance", "[runtime][tolerance]") {
    // Each small term is half a step of the float 1, and is rounded away.
    std::vector<float> terms(1000, 0x1p-24F);
    terms[0] = 1;
    const double gold = std::accumulate(terms.begin(), terms.end(), 0.0);
    const double error = gold - std::accumulate(terms.begin(), terms.end(), 0.0F);
    const double allowed = Tolerance(terms.size()).allowedError(gold);
    CHECK(error <= allowed);
    CHECK(error > 0.99 * allowed);
}

TEST_CASE("The tolerance allows for underflow, and no more", "[runtime][tolerance]") {
    const double tenFlushedTerms = 10 * 0.99 * FLT_MIN;
    CHECK(Tolerance(10).allowedError(tenFlushedTerms) >= tenFlushedTerms);
    CHECK(Tolerance(10).allowedError(1e-30) < 1e-35);
}

TEST_CASE("Only a magnitude near the largest float may overflow", "[runtime][tolerance]") {
    CHECK(Tolerance(2).mayOverflow(2.0 * FLT_MAX));
    CHECK(Tolerance(1000).mayOverflow(0.99999 * FLT_MAX));
    CHECK_FALSE(Tolerance(1000).mayOverflow(0.99 * FLT_MAX));
}
