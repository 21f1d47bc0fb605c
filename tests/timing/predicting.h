// Runs a case of kernels.cu with its times predicted.
#pragma once

#include <catch2/catch_test_macros.hpp>

#include "sim/simulate.h"

namespace test {

inline std::string timedProgram() {
    return buildDir() / "sim/timing/kernels";
}

// As make bench does it: sampled and unchecked.
inline nlohmann::json predicted(const std::string& name, const std::string& gpu = "h100") {
    const Simulation simulation =
        simulate({"--sample", "--gpu", gpu, timedProgram(), name}, {{"LAB_SIM_UNCHECKED", "1"}});
    INFO(simulation.outcome.err);
    REQUIRE(simulation.outcome.status == 0);
    return simulation.report;
}

inline nlohmann::json predictionOf(const nlohmann::json& report, std::size_t launch = 0) {
    return report.at("launches").at(launch).at("prediction");
}

inline double microsecondsOf(const nlohmann::json& report, std::size_t launch = 0) {
    return predictionOf(report, launch).at("microseconds");
}

}  // namespace test
