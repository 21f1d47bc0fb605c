#include "grader/describe/predicted_cases.h"

#include <set>

namespace spec {
namespace {

// Enough to keep a GPU busy, and few enough that any generator makes them quickly.
constexpr std::size_t kGrownBytes = 16U << 20;

// Doubles the sizes in turn. One with a low limit, such as a radius, stays as it is.
Sizes grownSizes(const Spec& lab, Sizes sizes) {
    constexpr int kLowLimit = 1024;
    constexpr std::size_t kMostRounds = 24;
    for (std::size_t step = 0;
         step < kMostRounds * sizes.size() && lab.inputBytes(sizes) < kGrownBytes; ++step) {
        const std::size_t i = step % sizes.size();
        if (lab.sizes[i].most > kLowLimit && sizes[i] <= lab.sizes[i].most / 2) {
            sizes[i] *= 2;
        }
    }
    return sizes;
}

}  // namespace

std::vector<Case> predictedCases(const Spec& lab) {
    if (!lab.predicted.empty()) {
        return lab.predicted;
    }
    const Sizes& sizes = lab.profiled.empty() ? lab.parts.at(0).cases.back().sizes : lab.profiled;
    // A lab in format 1 cannot make inputs without gold, which would take too long.
    return casesOf({lab.ask ? sizes : grownSizes(lab, sizes)});
}

std::vector<Case> firstPredictedCases(const Spec& lab) {
    std::vector<Case> firsts;
    std::set<int> functions;
    for (const Case& each : predictedCases(lab)) {
        if (functions.insert(each.function).second) {
            firsts.push_back(each);
        }
    }
    return firsts;
}

}  // namespace spec
