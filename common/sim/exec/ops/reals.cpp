#include "sim/exec/ops/reals.h"

#include <algorithm>

#include "sim/exec/ops/lanewise.h"

namespace sim {
namespace {

// A 16-bit format.
struct Format {
    int fractionBits;
    int bias;

    [[nodiscard]] std::uint64_t infinity() const {
        return static_cast<std::uint64_t>(2 * bias + 1) << fractionBits;
    }
    [[nodiscard]] std::uint64_t smallestNormal() const { return std::uint64_t{1} << fractionBits; }
};

constexpr std::uint64_t kSignBit = 0x8000;
constexpr std::uint64_t kHalfNaN = 0x7fff;

Format formatOf(Type type) {
    return type.kind == Type::kBrainFloat ? Format{7, 127} : Format{10, 15};
}

double decodeHalf(std::uint64_t bits, Format format, bool flushes) {
    const std::uint64_t magnitude = bits & (kSignBit - 1);
    const int exponent = static_cast<int>(magnitude >> format.fractionBits);
    std::uint64_t significand = magnitude & (format.smallestNormal() - 1);
    if (exponent > 0) {
        significand += format.smallestNormal();
    } else if (flushes) {
        significand = 0;
    }
    double value = std::ldexp(static_cast<double>(significand),
                              std::max(exponent, 1) - format.bias - format.fractionBits);
    if (magnitude >= format.infinity()) {
        value = magnitude == format.infinity() ? HUGE_VAL : NAN;
    }
    return (bits & kSignBit) != 0 ? -value : value;
}

std::uint64_t encodeHalf(double value, Format format, Rounding rounding, bool flushes) {
    if (std::isnan(value)) {
        return kHalfNaN;
    }
    const std::uint64_t sign = std::signbit(value) ? kSignBit : 0;
    if (std::isinf(value)) {
        return sign | format.infinity();
    }
    if (value == 0) {
        return sign;
    }

    const int exponent = std::max(std::ilogb(value), 1 - format.bias);
    const double significand = std::nearbyint(std::ldexp(value, format.fractionBits - exponent));
    // A significand that rounds up to the next power of two carries into the exponent.
    std::uint64_t magnitude =
        (static_cast<std::uint64_t>(exponent + format.bias - 1) << format.fractionBits) +
        static_cast<std::uint64_t>(std::abs(significand));
    if (magnitude >= format.infinity()) {
        const Rounding outwards = sign != 0 ? Rounding::kDown : Rounding::kUp;
        const bool overflows = rounding == Rounding::kNearest || rounding == outwards;
        magnitude = format.infinity() - (overflows ? 0 : 1);
    }
    return sign | (flushes && magnitude < format.smallestNormal() ? 0 : magnitude);
}

}  // namespace

double decodeReal(std::uint64_t bits, Type type, bool flushes) {
    if (type.bits == 16) {
        return decodeHalf(bits, formatOf(type), flushes);
    }
    if (type.bits == 64) {
        return fromBits<double>(bits);
    }
    return flushes ? flushed(fromBits<float>(bits)) : fromBits<float>(bits);
}

std::uint64_t encodeReal(double value, Type type, Rounding rounding, bool flushes) {
    if (type.bits == 16) {
        return encodeHalf(value, formatOf(type), rounding, flushes);
    }
    if (type.bits == 64) {
        return toBits(value);
    }
    return asResult(flushes ? flushed(static_cast<float>(value)) : static_cast<float>(value));
}

// Rounds to odd: an inexact sum moves off the even values, on which narrower formats have ties.
double stickySum(double a, double b) {
    const double sum = a + b;
    const double bPart = sum - a;
    const double error = (a - (sum - bPart)) + (b - bPart);
    if (!std::isfinite(sum) || error == 0 || (toBits(sum) & 1U) != 0) {
        return sum;
    }
    return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

}  // namespace sim
