// Lab 4's buffers, cases and measures.
#include <array>
#include <cmath>

#include "functions.h"
#include "gold.h"
#include "grader/describe/measures.h"
#include "mistakes.h"

namespace spec {
namespace {

using lab4::kBack;
using lab4::kRoundTrip;
using lab4::kToPolar;
using Point = std::array<float, 2>;

// Of x and y, as a share of the magnitude. The handout derives them.
constexpr double kErrorBack = 1.1e-6;
constexpr double kErrorRoundTrip = 2.8e-6;

// In (0, 1].
float fraction(Random& random) {
    return std::ldexp(static_cast<float>(1 + (random() >> 8)), -24);
}

Point cartesianPoint(const std::string& variant, std::size_t i, Random& random) {
    const float x = 1000 * fraction(random);
    const float y = 1000 * fraction(random);
    if (variant == "origin") {
        return {0, 0};
    }
    if (variant == "axes") {
        return std::array<Point, 4>{{{x, 0}, {0, y}, {-x, 0}, {0, -y}}}[i % 4];
    }
    if (variant == "seam") {
        const float distance = std::array{0.0F, 1e-7F, 1e-4F, 1e-2F}[i / 2 % 4] * x;
        return {-x, i % 2 == 0 ? distance : -distance};
    }
    return std::array<Point, 4>{{{x, y}, {-x, y}, {-x, -y}, {x, -y}}}[i % 4];
}

// The way back starts from the same points, in polar form.
Arrays generate(const Question& question, Random& random) {
    const std::string& variant = question.of.variant;
    std::vector<float> in;
    for (int i = 0; i < question.sizes[0]; ++i) {
        const Point point = cartesianPoint(variant.substr(0, variant.find("-back")), i, random);
        in.insert(in.end(), point.begin(), point.end());
    }
    if (question.of.function == kBack) {
        return {arrayOf(Scalar::kFloat, lab4::computeGold(in, lab4::Direction::kToPolar))};
    }
    return {in};
}

Values gold(const Question& question) {
    const std::vector<float>& in = question.inputs[0].floats();
    if (question.of.function == kRoundTrip) {
        return joined(in);
    }
    return lab4::computeGold(in, question.of.function == kBack ? lab4::Direction::kToCartesian
                                                               : lab4::Direction::kToPolar);
}

void tolerate(const Question& question, Key& key) {
    const int function = question.of.function;
    const double share = function == kBack ? kErrorBack : kErrorRoundTrip;
    for (std::size_t i = 0; i < key.gold.size(); i += 2) {
        const double x = key.gold[i];
        const double y = key.gold[i + 1];
        key.allowedErrors[i] = key.allowedErrors[i + 1] =
            std::max(lab4::kAllowedError, function == kToPolar ? 0 : share * std::hypot(x, y));
        // 180 and -180 are one direction.
        if (function == kToPolar && 180 - std::abs(y) <= lab4::kAllowedError) {
            key.alsoRight[i + 1] = y - std::copysign(360, y);
        }
    }
}

Case toPolar(int n, const std::string& points = "", Call call = Call::kDevice) {
    return {{n}, Data::kExact, call, {}, kToPolar, points};
}

Case back(int n, const std::string& points = "", Call call = Call::kDevice) {
    return {{n}, Data::kExact, call, {}, kBack, points.empty() ? "back" : points + "-back"};
}

std::vector<Case> atEachSize(Case (*make)(int, const std::string&, Call)) {
    std::vector<Case> cases;
    for (const int n : {1, 4, 31, 33, 256, 257, 1024, 1025, 10007, 65536}) {
        cases.push_back(make(n, "", Call::kDevice));
    }
    return cases;
}

Spec makeSpec() {
    constexpr int kLarge = (1 << 20) + 4099;
    Spec lab;
    lab.number = 4;
    lab.title = "polar coordinates";
    lab.launchFunctions = {"launchCartesianToPolar", "launchPolarToCartesian", "the round trip"};
    lab.sizes = {{"n"}};
    const Type point({{"x", Scalar::kFloat}, {"y", Scalar::kFloat}});
    lab.buffers = {{"in", Role::kInput, point, vectorOf(0)},
                   {"out", Role::kOutput, point, vectorOf(0)}};
    lab.generate = generate;
    lab.gold = gold;
    lab.tolerate = tolerate;
    lab.mistakes = lab4::mistakes();

    lab.predicted = {toPolar(1 << 27), back(1 << 27)};
    lab.isSpeedIndependentOfValues = true;
    lab.profiled = {65536};
    lab.parts = {
        {"polar", "To polar", atEachSize(toPolar)},
        {"back", "Back to cartesian", atEachSize(back)},
        {"special",
         "Axes, origin and seam",
         {toPolar(16, "axes"), toPolar(16, "origin"), toPolar(16, "seam"), back(16, "axes"),
          back(16, "origin"), back(16, "seam")}},
        {"in_place",
         "In place",
         {toPolar(1003, "", Call::kInPlace), back(1003, "", Call::kInPlace)}},
        {"round_trip",
         "There and back",
         {{{4099}, Data::kExact, Call::kDevice, {}, kRoundTrip, "round-trip"}}},
        {"large", "Over a million", {toPolar(kLarge), back(kLarge)}},
        {"again", "Called again", {toPolar(3000, "", Call::kAgain), back(3000, "", Call::kAgain)}},
        parallelism(),
        coalescing("Let neighbouring threads of a warp use neighbouring elements, and load and "
                   "store each whole, not a field at a time."),
    };
    lab.overflows = {toPolar(INT_MAX), back(INT_MAX)};
    for (Case& each : lab.overflows) {
        each.tail = {1000};
    }
    lab.next = "run `make libraries` to see the same as one library call.";
    return lab;
}

const Registration kLab(makeSpec());

}  // namespace
}  // namespace spec
