// What the runtime keeps for predictions, from one launch to the next.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "sim/cudart/predicting.h"
#include "sim/timing/traffic.h"

namespace sim {

struct PredictedLaunch::KnownKernel {
    std::optional<ptx::Resources> resources;
    std::string whyNoResources;
    timing::Code code;
    std::uint64_t launches = 0;
    // The latest prediction for each shape and arguments, and how many there have been.
    std::map<std::string, std::pair<Prediction, unsigned>> earlier;
};

struct Predictor {
    // Null unless a GPU is named.
    static Predictor* get();

    explicit Predictor(timing::Gpu named) : gpu(std::move(named)) {}

    const timing::Gpu gpu;
    bool hasAnnouncedMultiprocessors = false;
    std::map<const Module*, ptx::Assembly> assemblies;
    std::map<const Program*, PredictedLaunch::KnownKernel> kernels;
    timing::L2 l2{gpu};

    timing::Schedule schedule{gpu};
    timing::Task nextTransfer;
    bool isTimelineOpen = true;
    bool isReported = false;
    bool isSampled = false;
    std::string whyNoTotal;
};

}  // namespace sim
