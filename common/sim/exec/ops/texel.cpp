#include "sim/exec/ops/texel.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "sim/exec/ops/lanewise.h"
#include "sim/exec/ops/reals.h"

namespace sim {
namespace {

constexpr Type kHalfTexel{Type::kFloat, 16};
constexpr std::uint32_t kQuietNaN = 0x7fffffff;

// The integer that stands for 1.
int largestOf(const Texture& texture) {
    return (1 << (8 * texture.channelBytes - (texture.number == Texture::kSigned ? 1 : 0))) - 1;
}

std::uint32_t floatBits(double value) {
    return static_cast<std::uint32_t>(toBits(static_cast<float>(value)));
}

std::uint32_t asChannel(const Texture& texture, std::uint64_t bits) {
    const Type type{texture.number == Texture::kSigned ? Type::kSigned : Type::kUnsigned,
                    static_cast<std::uint8_t>(8 * texture.channelBytes)};
    return static_cast<std::uint32_t>(extend(bits, type));
}

// Rounds down, or toward zero, to a multiple of 2^exponent.
double cutAt(double value, int exponent, bool isDown) {
    const double steps = std::ldexp(value, -exponent);
    return std::ldexp(isDown ? std::floor(steps) : std::trunc(steps), exponent);
}

double filterIntegers(const Texture& texture, const Taps& taps, unsigned channel) {
    int sum = 0;  // in 256ths
    for (const Tap& tap : taps) {
        sum += static_cast<std::int32_t>(tap.stored[channel]) * tap.weight;
    }
    const bool isByte = texture.channelBytes == 1;
    if (texture.number == Texture::kUnsigned) {
        return (((isByte ? sum * 257 : sum) + 128) >> 8) / double{UINT16_MAX};
    }
    // For bytes, this is nearly sum * 32767 / (127 * 256).
    const int wide = isByte ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3) : (sum + 128) >> 8;
    return std::max(wide / double{INT16_MAX}, -1.0);
}

double filterReals(const Texture& texture, const Taps& taps, unsigned channel) {
    constexpr int kSpareBits = 4;
    constexpr int kNoExponent = -1000;
    const bool isHalf = texture.channelBytes == 2;
    const int digits = isHalf ? 11 : 24;
    const auto valueOf = [&](const Tap& tap) {
        const std::uint32_t bits = tap.stored[channel];
        return isHalf ? decodeReal(bits, kHalfTexel) : flushed(fromBits<float>(bits));
    };
    const auto exponentOf = [](double value) {
        return std::isnormal(value) ? std::ilogb(value) : kNoExponent;
    };
    std::array exponents{kNoExponent, kNoExponent};
    for (const Tap& tap : taps) {
        exponents[tap.slice] = std::max(exponents[tap.slice], exponentOf(valueOf(tap)));
    }
    std::array sums{-0.0, -0.0};
    for (const Tap& tap : taps) {
        const int last = exponents[tap.slice] + 1 - digits - kSpareBits;
        sums[tap.slice] += cutAt(valueOf(tap), last, false) * tap.weight / Tap::kWhole;
    }
    // The two slices of a volume meet in an accumulator whose exponent is a multiple of 4.
    const int last = ((std::max(exponents[0], exponents[1]) + 3) & ~3) - digits - 14;
    const double sum = cutAt(sums[0], last, true) + cutAt(sums[1], last, true);

    const int unit = std::max(exponentOf(sum) + 1 - digits, isHalf ? -24 : kNoExponent);
    const double rounded = std::ldexp(std::round(std::ldexp(sum, -unit)), unit);
    return flushed(static_cast<float>(rounded));
}

}  // namespace

Texel storedAt(const Texture& texture, const std::byte* bytes) {
    Texel texel{};
    for (unsigned channel = 0; channel < texture.channels; ++channel) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes + channel * texture.channelBytes, texture.channelBytes);
        texel[channel] = asChannel(texture, bits);
    }
    return texel;
}

// A texture that is read as integers takes the low bits of the floats themselves.
Texel storedBorder(const Texture& texture) {
    Texel texel{};
    for (unsigned channel = 0; channel < texture.channels; ++channel) {
        std::uint64_t bits = texture.borderBits[channel];
        const double colour = fromBits<float>(bits);
        if (texture.hasNormalizedValues) {
            const double lowest = texture.number == Texture::kSigned ? -1 : 0;
            const double cut = cutAt(std::fmin(std::fmax(colour, lowest), 1),
                                     -8 * static_cast<int>(texture.channelBytes) - 4, false);
            bits = std::lround(cut * largestOf(texture));
        } else if (texture.number == Texture::kFloat && texture.channelBytes == 2) {
            bits = encodeReal(
                std::isnormal(colour) ? cutAt(colour, std::ilogb(colour) - 10, false) : colour,
                kHalfTexel);
        }
        texel[channel] = asChannel(texture, bits);
    }
    return texel;
}

Texel unfiltered(const Texture& texture, const Texel& stored) {
    Texel texel = stored;
    for (unsigned channel = 0; channel < texture.channels; ++channel) {
        if (texture.hasNormalizedValues) {
            const double value = static_cast<std::int32_t>(stored[channel]);
            texel[channel] = floatBits(std::max(value / largestOf(texture), -1.0));
        } else if (texture.number == Texture::kFloat && texture.channelBytes == 2) {
            texel[channel] = floatBits(decodeReal(stored[channel], kHalfTexel));
        }
    }
    return texel;
}

Texel filtered(const Texture& texture, const Taps& taps) {
    Texel texel{};
    for (unsigned channel = 0; channel < texture.channels; ++channel) {
        const double value = texture.number == Texture::kFloat
                                 ? filterReals(texture, taps, channel)
                                 : filterIntegers(texture, taps, channel);
        texel[channel] = std::isnan(value) ? kQuietNaN : floatBits(value);
    }
    return texel;
}

}  // namespace sim
