// The garbage that outputs hold on entry. As a float it is a NaN, which spoils any sum it joins.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace course {

constexpr int kPoisonByte = 0xff;

inline std::vector<float> poisonedFloats(std::size_t count) {
    float poison = 0;
    std::memset(&poison, kPoisonByte, sizeof poison);
    std::vector<float> values(count, poison);
    return values;
}

inline bool isPoison(float value) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits == 0x01010101U * kPoisonByte;
}

}  // namespace course
