// The cases that a lab is graded on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spec {

struct Run;

using Sizes = std::vector<int>;

// Of a lab of sums (sums.h). Any other lab has only the first, and names its own with a variant.
enum class Data : std::uint8_t { kExact, kWide, kReal };

enum class Call : std::uint8_t {
    kDevice,
    kHost,     // the host-side function
    kAgain,    // the third call in one process: after one of size 1, and one on other inputs
    kInPlace,  // with the last buffer in place of the first too, holding that input
};

struct Case {
    Sizes sizes;
    Data data = Data::kExact;
    Call call = Call::kDevice;
    // Too large to hold: a problem of these sizes lies at the end of buffers that are else zero.
    Sizes tail{};
    int function = 0;       // which of the lab's launchFunctions
    std::string variant{};  // the lab's own word for what else is special
    int hiddenNumber = 0;   // counts from 1
    // For a case that is too slow to give to everybody. It is run only once all the others have
    // passed, and only if this holds of the run of the largest of them.
    bool (*isNeededAfter)(const Run&) = nullptr;

    // "17x5x3-real"
    [[nodiscard]] std::string name() const;
};

// One plain case for each of the sizes.
std::vector<Case> casesOf(const std::vector<Sizes>& sizes, Call call = Call::kDevice);

// The same, with a word that the lab's generator reads.
std::vector<Case> casesOf(const std::string& variant, const std::vector<Sizes>& sizes);

// Those cases, and then one for each order of `sides`, so that no two sizes can be confused.
std::vector<Case> withEveryOrder(std::vector<Case> cases, Sizes sides);

// A kind of size. When such sizes pass and most others fail, the student is told so.
struct Trait {
    bool (*holds)(const Sizes&);
    std::string cause;    // a whole sentence, shown only if all other sizes fail
    std::string where{};  // or else the kind's name, as in "n is a multiple of 4"
};

inline Trait sizesWhere(const std::string& where, bool (*holds)(const Sizes&)) {
    return {holds, "", where};
}

// Those of a lab whose one size is n.
std::vector<Trait> traitsOfVectors(const std::string& block = "block");

// "17x5x3"
std::string sizesText(const Sizes& sizes);

}  // namespace spec
