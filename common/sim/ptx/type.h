// PTX's fundamental types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sim {

enum class Space : std::uint8_t { kGeneric, kGlobal, kShared, kLocal, kConst, kParam };

struct Type {
    enum Kind : std::uint8_t {
        kNone,
        kBits,
        kUnsigned,
        kSigned,
        kFloat,
        kBrainFloat,
        kTensorFloat,
        kPredicate,
    };

    Kind kind = kNone;
    std::uint8_t bits = 0;  // of one element
    bool isPair = false;    // two elements in one register, as in f16x2

    [[nodiscard]] constexpr unsigned bytes() const { return bits / 8U * (isPair ? 2U : 1U); }
    [[nodiscard]] constexpr bool isSigned() const { return kind == kSigned; }
    [[nodiscard]] constexpr bool isInteger() const {
        return kind == kBits || kind == kUnsigned || kind == kSigned;
    }
    [[nodiscard]] constexpr bool isReal() const {
        return kind == kFloat || kind == kBrainFloat || kind == kTensorFloat;
    }
    [[nodiscard]] constexpr bool isHalf() const { return isReal() && bits == 16; }
};

inline constexpr Type kU32{Type::kUnsigned, 32};
inline constexpr Type kU64{Type::kUnsigned, 64};
inline constexpr Type kPredicate{Type::kPredicate, 1};

// Both take the name without its dot: "f32", "shared".
std::optional<Type> typeNamed(std::string_view name);
std::optional<Space> spaceNamed(std::string_view name);

}  // namespace sim
