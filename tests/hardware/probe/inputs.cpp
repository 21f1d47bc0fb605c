#include <array>
#include <random>

#include "hardware/probe/probe.h"

namespace probe {
namespace {

struct Format {
    int exponentBits;
    int fractionBits;

    std::uint64_t bias() const { return (1ULL << (exponentBits - 1)) - 1; }
    std::uint64_t make(std::uint64_t sign, std::uint64_t exponent, std::uint64_t fraction) const {
        return ((sign & 1) << exponentBits | (exponent & (2 * bias() + 1))) << fractionBits |
               (fraction & ((1ULL << fractionBits) - 1));
    }
};

// Zero, subnormals, the neighbours of one, ties, the limits of integers, infinity and NaN.
Values awkwardReals(Format format) {
    const std::uint64_t one = format.bias();
    const std::uint64_t half = 1ULL << (format.fractionBits - 1);
    const std::uint64_t full = ~0ULL;
    const std::array<std::array<std::uint64_t, 2>, 16> parts{{
        {0, 0},
        {0, 1},
        {0, full},
        {1, 0},
        {one - 1, 0},
        {one - 1, full},
        {one, 0},
        {one, 1},
        {one, half},
        {one + 1, half / 2},
        {one + 15, full},
        {one + 31, 0},
        {one + 63, 0},
        {2 * one, full},
        {2 * one + 1, 0},
        {2 * one + 1, half},
    }};
    Values values;
    for (const auto& [exponent, fraction] : parts) {
        values.push_back(format.make(0, exponent, fraction));
        values.push_back(format.make(1, exponent, fraction));
    }
    return values;
}

Values awkwardIntegers() {
    Values values{
        2, 3, 100, 0x0123456789abcdef, 0xfedcba9876543210, 0x1000001, 0x20000000000001, 0xffffff};
    for (const int bit : {0, 7, 8, 15, 16, 31, 32, 63}) {
        values.insert(values.end(), {1ULL << bit, (1ULL << bit) - 1, 0 - (1ULL << bit)});
    }
    return values;
}

// Mostly of moderate size, so that sums round and conversions have something to cut off.
std::uint64_t randomReal(Format format, std::mt19937_64& random) {
    const std::uint64_t choice = random();
    const std::uint64_t exponent =
        choice % 4 == 0 ? choice >> 8 : format.bias() - 8 + (choice >> 8) % 16;
    return format.make(choice >> 4, exponent, random());
}

Format formatOf(Inputs inputs) {
    switch (inputs) {
        case kDoubles:
            return {11, 52};
        case kHalves:
            return {5, 10};
        case kBrains:
            return {8, 7};
        default:
            return {8, 23};
    }
}

std::uint64_t randomOperand(Inputs inputs, std::mt19937_64& random) {
    if (inputs < kFloats) {
        const std::uint64_t value = random();
        return value >> (random() % 2 == 0 ? 0 : value % 64);
    }
    if (inputs == kAngles) {
        const float angle =
            static_cast<float>(static_cast<int>(random() % 6283001) - 3141500) / 1e6F;
        std::uint32_t bits = 0;
        std::memcpy(&bits, &angle, sizeof bits);
        return bits;
    }
    return randomReal(formatOf(inputs), random);
}

}  // namespace

Values makeInputs(Inputs inputs) {
    std::mt19937_64 random(inputs);
    const Values awkward = inputs < kFloats ? awkwardIntegers() : awkwardReals(formatOf(inputs));
    const std::size_t count = inputs == kAngles ? 0 : awkward.size();
    Values values;
    for (std::size_t i = 0; i < kCases; ++i) {
        std::array<std::uint64_t, 3> operands{};
        for (std::uint64_t& operand : operands) {
            operand = randomOperand(inputs, random);
        }
        if (i < count * count) {
            operands = {awkward[i % count], awkward[i / count], awkward[operands[2] % count]};
        }
        if (inputs == kSmall) {
            operands = {operands[0], random() % 71, random() % 71};
        } else if (inputs == kPositions) {
            operands = {operands[0], random() % 32, random() % 13 - 6};
        }
        for (std::uint64_t operand : operands) {
            if (inputs >= kHalves) {
                operand |= randomOperand(inputs, random) << 16;  // The other element of a pair.
            }
            values.push_back(operand);
        }
    }
    return values;
}

}  // namespace probe
