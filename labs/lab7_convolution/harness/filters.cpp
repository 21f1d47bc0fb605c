#include "filters.h"

#include <cmath>
#include <map>

#include "gold.h"
#include "io/matrix_file.h"
#include "runtime/arguments.h"

namespace lab7 {
namespace {

// A weight by its place, counted from the filter's middle.
using Profile = double (*)(int y, int x, int radius);

// Scaled so that the weights add up to 1, which keeps the picture's brightness.
Filter averaging(Profile profile, int radius) {
    std::vector<double> weights;
    double total = 0;
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) {
            total += weights.emplace_back(profile(y, x, radius));
        }
    }
    Filter filter{radius, {}};
    for (const double weight : weights) {
        filter.weights.push_back(static_cast<float>(weight / total));
    }
    return filter;
}

const std::map<std::string, Profile> kBlurs = {
    // A Gaussian bell whose standard deviation is half the radius.
    {"blur", [](int y, int x, int r) { return std::exp(-2.0 * (y * y + x * x) / (r * r)); }},
    {"box", [](int, int, int) { return 1.0; }},
    {"motion", [](int y, int x, int) { return y == x ? 1.0 : 0.0; }},
};

const std::map<std::string, Filter> kFixed = {
    {"identity", {0, {1}}},
    {"sharpen", {1, {0, -1, 0, -1, 5, -1, 0, -1, 0}}},
    {"edges", {1, {-1, -1, -1, -1, 8, -1, -1, -1, -1}}},
    {"sobel", {1, {-1, 0, 1, -2, 0, 2, -1, 0, 1}}},
    {"emboss", {1, {-2, -1, 0, -1, 1, 1, 0, 1, 2}}},
};

}  // namespace

double Filter::levelOfZero() const {
    double total = 0;
    double size = 0;
    for (const float weight : weights) {
        total += weight;
        size += std::abs(weight);
    }
    return std::abs(total) < 1e-4 * size ? 128 : 0;
}

bool isFilterFile(const std::string& operand) {
    return operand.find_first_of("./") < operand.find(':') ||
           operand.find('/') != std::string::npos;
}

Filter namedFilter(const std::string& operand) {
    const std::size_t colon = operand.find(':');
    const std::string name = operand.substr(0, colon);
    const bool hasRadius = colon != std::string::npos;
    if (kBlurs.count(name) != 0) {
        const std::string radius = hasRadius ? operand.substr(colon + 1) : "3";
        return averaging(kBlurs.at(name), course::parseSize(radius, "The radius", kLargestRadius));
    }
    if (kFixed.count(name) == 0) {
        throw course::UsageError("There is no filter named \"" + name + "\".");
    }
    if (hasRadius) {
        throw course::UsageError("The filter " + name + " takes no radius.");
    }
    return kFixed.at(name);
}

Filter readFilter(const std::string& path) {
    course::HostMatrix matrix = course::readMatrix(path).matrix;
    const int side = matrix.width;
    if (matrix.height != side || side % 2 == 0 || side / 2 > kLargestRadius) {
        throw course::FileError(path + " is " + std::to_string(matrix.height) + " x " +
                                std::to_string(side) +
                                ", but a filter is a square whose side is odd and at most 15. Add "
                                "rows or columns of zeros, or take some away.");
    }
    // Beyond this, a sum of pixels of up to 255 could overflow a float.
    for (const float weight : matrix.elements) {
        if (std::abs(weight) > 1e30F) {
            throw course::FileError(path + " has a weight over 1e30. Scale the filter down.");
        }
    }
    return {side / 2, std::move(matrix.elements)};
}

}  // namespace lab7
