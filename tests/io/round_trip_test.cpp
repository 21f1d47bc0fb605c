// Whatever is written reads back exactly.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>

#include "io/matrix_text.h"
#include "io/matrix_texts.h"

namespace {

// Tells -0 from 0.
std::vector<std::uint32_t> bitsOf(const std::vector<float>& values) {
    std::vector<std::uint32_t> allBits;
    for (const float value : values) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        allBits.push_back(bits);
    }
    return allBits;
}

void checkSame(const course::HostMatrix& read, const course::HostMatrix& written) {
    REQUIRE(read.height == written.height);
    REQUIRE(read.width == written.width);
    REQUIRE(bitsOf(read.elements) == bitsOf(written.elements));
}

template <typename Draw>
void checkRoundTrips(unsigned largestSide, const Draw& draw) {
    std::mt19937 random(3);
    const auto side = [&] { return static_cast<int>(1 + random() % largestSide); };
    const auto matrix = [&](int height, int width) {
        course::HostMatrix result{height, width, {}};
        for (int i = 0; i < height * width; ++i) {
            result.elements.push_back(draw(random));
        }
        return result;
    };
    for (int trial = 0; trial < 500; ++trial) {
        const int height = side();
        const course::HostMatrix m = matrix(height, side());
        const course::HostMatrix n = matrix(m.width, side());
        const std::string mText = course::formatMatrix(m);
        const std::string nText = course::formatMatrix(n);
        CAPTURE(mText, nText);
        const course::Factors factors = test::factorsOf(mText, nText);
        checkSame(factors.m, m);
        checkSame(factors.n, n);
    }
}

}  // namespace

TEST_CASE("A matrix is written as its values and nothing else", "[io]") {
    CHECK(course::formatMatrix({2, 3, {1, -0.1F, 1e10F, 1.0F / 3, -0.0F, 1e-45F}}) ==
          "1.0 -0.1 1e+10\n0.33333334 -0.0 1e-45\n");
}

TEST_CASE("Any finite float reads back exactly, at any shape", "[io]") {
    checkRoundTrips(17, [](std::mt19937& random) {
        const auto bits = static_cast<std::uint32_t>(random());
        float value = 0;
        std::memcpy(&value, &bits, sizeof value);
        return std::isfinite(value) ? value : -0.0F;
    });
}

TEST_CASE("A written row of small whole numbers never passes for a shape or titles", "[io]") {
    checkRoundTrips(4, [](std::mt19937& random) { return static_cast<float>(random() % 4); });
}
