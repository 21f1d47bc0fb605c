#include "grader/report/prediction_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sim/report/prediction.h"

namespace grader {
namespace {

// A call's bound is that of a kernel, or else a kind of operation on the timeline.
std::string limitText(const std::string& bound) {
    static const std::map<std::string, std::string> kOperations{
        {"memset", "memsets"},
        {"to_device", "copies to the device"},
        {"to_host", "copies to the host"},
        {"on_device", "copies within the device"}};
    return kOperations.count(bound) != 0 ? kOperations.at(bound) : sim::boundText(bound);
}

}  // namespace

const Prediction& slowestOf(const std::vector<Prediction>& predictions) {
    return *std::max_element(
        predictions.begin(), predictions.end(),
        [](const Prediction& a, const Prediction& b) { return a.microseconds < b.microseconds; });
}

std::string timeAndLimit(const Prediction& prediction) {
    return fmt::format("{}, limited by {}", sim::durationText(prediction.microseconds),
                       limitText(prediction.bound));
}

std::string predictionLine(const Prediction& prediction) {
    if (!prediction.whyNot.empty()) {
        return fmt::format("No time is predicted for {} on {}. {}", prediction.of.name(),
                           prediction.gpu, prediction.whyNot);
    }
    return fmt::format("Predicted for {} on {}{}{}: {}.", prediction.of.name(), prediction.gpu,
                       prediction.isGpuMeasured ? "" : " (unchecked)",
                       prediction.isSampled ? ", from a sample" : "", timeAndLimit(prediction));
}

}  // namespace grader
