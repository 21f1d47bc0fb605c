#include "grader/lab.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace grader {

std::string Case::name() const {
    if (hiddenNumber != 0) {
        return fmt::format("hidden-{}", hiddenNumber);
    }
    constexpr std::array kData{"", "-wide", "-real"};
    constexpr std::array kCalls{"", "-host", "-again", "-in-place"};
    return fmt::format("{}{}{}{}", fmt::join(sizes, "x"), variant.empty() ? "" : "-" + variant,
                       kData[static_cast<int>(data)], kCalls[static_cast<int>(call)]);
}

const std::string& Lab::functionOf(const Case& of) const {
    return of.call == Call::kHost ? hostFunction : launchFunctions.at(of.function);
}

std::string Lab::describe(const Sizes& sizes) const {
    std::string text;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        text += fmt::format("{}{} = {}", i == 0 ? "" : ", ", sizeNames[i], sizes[i]);
    }
    return text;
}

std::map<int, Lab>& labs() {
    static std::map<int, Lab> all;
    return all;
}

std::vector<Case> exactCases(const std::vector<Sizes>& sizes, Call call) {
    std::vector<Case> cases;
    cases.reserve(sizes.size());
    for (const Sizes& each : sizes) {
        cases.push_back({each, Data::kExact, call});
    }
    return cases;
}

}  // namespace grader
