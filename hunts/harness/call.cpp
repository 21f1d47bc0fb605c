// Calls the one launch function that a hunt's file defines: the buffers first, and then the sizes.
#include "grader/describe/call.h"

#include <type_traits>
#include <utility>

#include "../launches.h"

namespace {

template <typename Parameter>
Parameter argument(const spec::Arguments& with, std::size_t place) {
    if constexpr (std::is_pointer_v<Parameter>) {
        return with.buffers.at(place);
    } else {
        return with.sizes.at(place - with.buffers.size());
    }
}

template <typename... Parameters, std::size_t... kPlaces>
void callWith(void (*launch)(Parameters...), const spec::Arguments& with,
              std::index_sequence<kPlaces...> /*places*/) {
    launch(argument<Parameters>(with, kPlaces)...);
}

template <typename... Parameters>
bool callIfDefined(void (*launch)(Parameters...), const spec::Arguments& with) {
    if (launch != nullptr) {
        callWith(launch, with, std::index_sequence_for<Parameters...>());
    }
    return launch != nullptr;
}

template <typename... Launches>
bool callFirstDefined(const spec::Arguments& with, Launches... launches) {
    return (callIfDefined(launches, with) || ...);
}

}  // namespace

void spec::callLab(const Arguments& with) {
    callFirstDefined(with, launchDirectFilter, launchDigitSums, launchSharedRings,
                     launchClusterSums, launchNearestCentre, launchSmoothCubes, launchPackPixels,
                     launchInsertionMedian, launchSelectionMedian, launchGreyBlur, launchMergeRuns,
                     launchLaplacian, launchTiledFilter, launchGravity, launchEditDistances,
                     launchNormalizeRows, launchNormalizeInRegisters, launchRegisterRings,
                     launchBreadthFirst, launchGroupSums);
}
