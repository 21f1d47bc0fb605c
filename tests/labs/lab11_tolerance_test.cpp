// Under lab 11's tolerance every order of a row's sum passes, and a lost term fails.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <numeric>

#include "labs/lab11_sparse_multiply/harness/gold.h"
#include "labs/lab11_sparse_multiply/harness/matrices.h"

namespace {

// The nonzeros in this order, dealt out to some lanes whose sums are then added up as a tree.
float sumOverLanes(const lab11::Inputs& in, const std::vector<int>& order, std::size_t lanes,
                   bool isFused) {
    std::vector<float> sums(lanes);
    for (std::size_t k = 0; k < order.size(); ++k) {
        const int i = order[k];
        float& sum = sums[k % lanes];
        sum = isFused ? std::fma(in.values[i], in.x[in.columns[i]], sum)
                      : sum + static_cast<float>(in.term(i));
    }
    for (std::size_t half = lanes / 2; half > 0; half /= 2) {
        for (std::size_t lane = 0; lane < half; ++lane) {
            sums[lane] += sums[lane + half];
        }
    }
    return sums[0];
}

// As stored, shuffled, and with all the negative terms first, which makes the partial sums largest.
std::vector<float> sumsInManyOrders(const lab11::Inputs& in, int row, spec::Random& random) {
    std::vector<int> order(in.lengthOf(row));
    std::iota(order.begin(), order.end(), in.rowStarts[row]);
    std::vector<float> sums;
    const auto addUp = [&] {
        for (const std::size_t lanes : {1, 32}) {
            sums.push_back(sumOverLanes(in, order, lanes, false));
            sums.push_back(sumOverLanes(in, order, lanes, true));
        }
    };
    addUp();
    std::shuffle(order.begin(), order.end(), random);
    addUp();
    std::sort(order.begin(), order.end(), [&in](int a, int b) { return in.term(a) < in.term(b); });
    addUp();
    return sums;
}

}  // namespace

TEST_CASE("In lab 11, any order of a sum passes and any lost term fails", "[labs][lab11]") {
    const spec::Case of = GENERATE(spec::casesOf("real", {{300, 200, 900}})[0],
                                   spec::casesOf("real", {{40, 1000, 20011}})[0],
                                   spec::casesOf("gaps", {{1031, 517, 1025}})[0],
                                   spec::casesOf("long", {{5, 9001, 120007}})[0],
                                   spec::casesOf("power-law", {{999, 999, 20011}})[0]);
    CAPTURE(of.name());
    spec::Random random(7);
    spec::Question question{of, of.sizes};
    question.inputs = lab11::generate(question, random);
    const lab11::Inputs in = lab11::inputsIn(question.inputs);
    spec::Key key{lab11::computeGold(in), spec::Values(in.height())};
    lab11::tolerate(question, key);

    int failedOrders = 0;
    int hiddenTerms = 0;
    int roundedSums = 0;
    for (int row = 0; row < in.height(); ++row) {
        const double allowed = key.allowedErrors[row];
        for (const float sum : sumsInManyOrders(in, row, random)) {
            failedOrders += std::abs(sum - key.gold[row]) <= allowed ? 0 : 1;
            roundedSums += sum == key.gold[row] ? 0 : 1;
        }
        // Without a term, the rest may still round towards gold by the whole allowed error.
        for (int i = in.rowStarts[row]; i < in.rowStarts[row + 1]; ++i) {
            hiddenTerms += std::abs(in.term(i)) > 2 * allowed ? 0 : 1;
        }
    }
    CHECK(failedOrders == 0);
    CHECK(hiddenTerms == 0);
    CHECK((roundedSums > 0) == (of.variant == "real"));
}

TEST_CASE("Lab 11's matrices are valid at any sizes, and are what they are called",
          "[labs][lab11]") {
    spec::Random random(11);
    for (const char* variant : {"", "band", "stencil", "gaps", "long", "power-law", "real"}) {
        for (int trial = 0; trial < 200; ++trial) {
            const auto size = [&random] {
                return static_cast<int>(1 + random() % (2 << random() % 9));
            };
            const spec::Sizes sizes = {size(), size(), size()};
            const spec::Arrays arrays =
                lab11::generate({spec::casesOf(variant, {sizes})[0], sizes}, random);
            const lab11::Inputs in = lab11::inputsIn(arrays);
            const auto [least, most] = std::minmax_element(in.columns.begin(), in.columns.end());
            CAPTURE(variant, sizes);
            REQUIRE((in.height() == sizes[0] && in.rowStarts.front() == 0 &&
                     in.rowStarts.back() == sizes[2] &&
                     std::is_sorted(in.rowStarts.begin(), in.rowStarts.end()) && *least >= 0 &&
                     *most < sizes[1]));
        }
    }
    const std::vector<int> gaps = lab11::makeRowStarts("gaps", 12007, 4099, random);
    CHECK((gaps[1] == 0 && gaps[12006] == 4099 && gaps[2000] == gaps[9000]));
    CHECK(lab11::makeRowStarts("long", 517, 30011, random)[1] > 2000);
    CHECK(lab11::stencilOffsets(1000, 7) == std::vector{-100, -10, -1, 0, 1, 10, 100});
}
