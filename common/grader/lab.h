// What a lab's cases.cpp tells the grader. Its rubric.json says what each part is worth.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace grader {

using Sizes = std::vector<int>;
using Inputs = std::vector<std::vector<float>>;

// docs/grading.md says what each is for.
enum class Data : std::uint8_t { kExact, kWide, kReal };

enum class Call : std::uint8_t {
    kDevice,
    kHost,   // the host-side function
    kAgain,  // the third call in one process: after one of size 1, and one on other inputs
};

struct Case {
    Sizes sizes;
    Data data = Data::kExact;
    Call call = Call::kDevice;
    // Too large to hold: a problem of these sizes lies at the end of buffers that are else zero.
    Sizes tail{};
    int hiddenNumber = 0;  // counts from 1

    // "17x5x3-real"
    [[nodiscard]] std::string name() const;
};

enum class Measure : std::uint8_t {
    kNone,  // The part is scored by its cases.
    kBytesMovedPerByteUsed,
    kConflictsPerRequest,
    kLoadsPerOutput,
    kAtomicsPerInput,
};

struct Part {
    std::string id;
    std::string title;
    std::vector<Case> cases;
    Measure measure = Measure::kNone;
};

struct Shape {
    std::size_t height = 1;
    std::size_t width = 1;

    [[nodiscard]] std::size_t length() const { return height * width; }
};

// What a known mistake would give.
struct Guess {
    std::vector<double> values;
    std::string cause;
};

// A kind of size, and what it means if only such sizes are right.
struct Trait {
    bool (*holds)(const Sizes&);
    std::string cause;
};

struct Lab {
    int number = 0;
    std::string title;
    std::string launchFunction;
    std::string hostFunction;  // empty if there is none
    std::vector<std::string> sizeNames;
    std::vector<std::string> bufferNames;  // the inputs, and then the output
    bool isOutputMatrix = false;

    std::vector<Shape> (*shapes)(const Sizes&) = nullptr;  // of each buffer
    std::size_t (*terms)(const Sizes&) = nullptr;          // in one element of the output
    std::vector<double> (*gold)(const Sizes&, const Inputs&) = nullptr;

    std::vector<Part> parts;
    Sizes profiled;               // The exact case whose counters are scored.
    std::vector<Case> overflows;  // Only for a GPU, and only warnings.

    std::vector<Guess> (*guesses)(const Sizes&, const Inputs&,
                                  const std::vector<float>& actual) = nullptr;
    std::vector<Trait> traits;  // the narrowest first
    std::string next;           // what a student who has passed might try

    // "n = 17"
    [[nodiscard]] std::string describe(const Sizes& sizes) const;
};

// By number.
std::map<int, Lab>& labs();

// A cases.cpp holds one of these.
struct Registration {
    explicit Registration(const Lab& lab) { labs()[lab.number] = lab; }
};

// One exact case for each of the sizes.
std::vector<Case> exactCases(const std::vector<Sizes>& sizes, Call call = Call::kDevice);

}  // namespace grader
