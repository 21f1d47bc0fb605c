#include "mistakes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "functions.h"

namespace lab4 {
namespace {

using Point = std::array<double, 2>;

struct Mistake {
    Point (*convert)(double, double);
    const char* cause;
};

constexpr double kDegree = M_PI / 180;

double degreesOf(double x, double y) {
    return std::atan2(y, x) / kDegree;
}

Point along(double magnitude, double radians) {
    return {magnitude * std::cos(radians), magnitude * std::sin(radians)};
}

constexpr const char* kImprecise =
    "That is near, but not near enough: give pi all the digits that a float holds, and use no "
    "rough approximation.";
constexpr const char* kOtherKernel =
    "That is the opposite conversion: check which kernel is launched.";
constexpr const char* kOverwritten =
    "One field is written before the other is worked out, and here `in` is `out`: copy the point "
    "into a variable first.";

// The first of each list is the right formula, which fits a near miss.
const std::vector<Mistake> kToPolarMistakes{
    {[](double x, double y) { return Point{std::hypot(x, y), degreesOf(x, y)}; }, kImprecise},
    {[](double x, double y) { return Point{std::hypot(x, y), std::atan(y / x) / kDegree}; },
     "That is the one-argument atan: y / x loses the signs, so the left half of the plane is "
     "taken for the right, and the origin is 0 / 0. Use atan2f(y, x)."},
    {[](double x, double y) { return Point{std::hypot(x, y), degreesOf(y, x)}; },
     "The arguments of atan2f are swapped: y comes first."},
    {[](double x, double y) { return Point{std::hypot(x, y), std::atan2(y, x)}; },
     "The angle is in radians, not degrees: multiply it by 180 / pi."},
    {[](double x, double y) { return Point{std::hypot(x, y), std::atan2(y, x) * kDegree}; },
     "Radians and degrees are converted the wrong way round: multiply by 180 / pi."},
    {[](double x, double y) {
         return Point{std::hypot(x, y), std::fmod(degreesOf(x, y) + 360, 360)};
     },
     "The angle runs from 0 to 360, and must run from -180 to 180, as atan2f's does."},
    {[](double x, double y) {
         return Point{std::hypot(x, y), std::acos(x / std::hypot(x, y)) / kDegree};
     },
     "That is acos, which loses the sign of y: use atan2f(y, x)."},
    {[](double x, double y) { return Point{degreesOf(x, y), std::hypot(x, y)}; },
     "The fields are swapped: the magnitude goes in x, and the angle in y."},
    {[](double x, double y) { return Point{x * x + y * y, degreesOf(x, y)}; },
     "The magnitude lacks its square root."},
    {[](double x, double y) { return along(x, y * kDegree); }, kOtherKernel},
    {[](double x, double y) { return Point{std::hypot(x, y), degreesOf(std::hypot(x, y), y)}; },
     kOverwritten},
    {[](double x, double y) { return Point{std::hypot(x, degreesOf(x, y)), degreesOf(x, y)}; },
     kOverwritten},
};

const std::vector<Mistake> kBackMistakes{
    {[](double r, double angle) { return along(r, angle * kDegree); }, kImprecise},
    {along, "Degrees are taken for radians: multiply the angle by pi / 180 first."},
    {[](double r, double angle) { return along(r, angle / kDegree); },
     "Radians and degrees are converted the wrong way round: multiply by pi / 180."},
    {[](double r, double angle) { return along(r, (90 - angle) * kDegree); },
     "Sine and cosine are swapped: x takes the cosine, and sincosf gives the sine first."},
    {[](double r, double angle) { return along(angle, r * kDegree); },
     "The fields are swapped: the magnitude is in x, and the angle in y."},
    {[](double r, double) { return Point{r, 0}; },
     "Every angle is taken for 0: look for a division of whole numbers, such as 1 / 180."},
    {[](double r, double angle) { return Point{std::hypot(r, angle), degreesOf(r, angle)}; },
     kOtherKernel},
    {[](double r, double angle) {
         const double x = along(r, angle * kDegree)[0];
         return Point{x, along(x, angle * kDegree)[1]};
     },
     kOverwritten},
    {[](double r, double angle) {
         const double y = along(r, angle * kDegree)[1];
         return Point{along(r, y * kDegree)[0], y};
     },
     kOverwritten},
};

// Loosely, since a mistake can magnify rounding.
bool fits(const Mistake& mistake, bool isToPolar, const std::vector<float>& in,
          const std::vector<float>& actual) {
    for (std::size_t i = 0; i < in.size(); i += 2) {
        const Point guess = mistake.convert(in[i], in[i + 1]);
        for (const std::size_t field : {0, 1}) {
            const double scale =
                isToPolar ? std::abs(guess[field]) : std::hypot(guess[0], guess[1]);
            const double value = actual[i + field];
            if (std::isnan(guess[field])
                    ? !std::isnan(value)
                    : !(std::abs(value - guess[field]) <= 2e-3 * (0.01 + scale))) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace

std::string explain(const grader::Case& of, const grader::Question& question,
                    const std::vector<float>& actual) {
    if (of.function == kRoundTrip) {
        return "";
    }
    if (of.variant == "origin") {
        return "The origin is (0, 0) in both forms. atan2f(0, 0) gives that angle, but a division "
               "by x or by the magnitude does not.";
    }
    const bool isToPolar = of.function == kToPolar;
    for (const Mistake& mistake : isToPolar ? kToPolarMistakes : kBackMistakes) {
        if (fits(mistake, isToPolar, question.inputs[0], actual)) {
            return mistake.cause;
        }
    }
    if (of.variant == "seam" || of.variant == "axes") {
        return "Left of the origin the angle is 180 on or just above the x axis, and -180 just "
               "below it. atan2f gets that right, and all four half-axes.";
    }
    return "";
}

}  // namespace lab4
