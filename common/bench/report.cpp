#include "bench/report.h"

#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "runtime/check.h"

namespace course {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kNameWidth = 18;

// CUDA gives 12.9 as 12090.
std::string versionText(int version) {
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

double shareOfPeer(const Entry& entry, const Entry& peer, std::size_t problem) {
    return entry.measurements[problem].throughput / peer.measurements[problem].throughput;
}

Json toJson(const Entry& entry, const Entry& peer, const Benchmark& benchmark) {
    Json timings = Json::array();
    for (std::size_t i = 0; i < entry.measurements.size(); ++i) {
        const Measurement& measurement = entry.measurements[i];
        timings.push_back({{"size", benchmark.problems[i]->size()},
                           {"median_ms", measurement.milliseconds.median},
                           {"spread", measurement.milliseconds.spread},
                           {"samples", measurement.milliseconds.count},
                           {"throughput", measurement.throughput},
                           {"share_of_peer", shareOfPeer(entry, peer, i)},
                           {"l1_error", measurement.l1Error}});
    }
    return {{"name", entry.name},
            {"file", entry.file.empty() ? Json() : Json(entry.file)},
            {"skipped", entry.note.empty() ? Json() : Json(entry.note)},
            {"timings", timings}};
}

}  // namespace

Hardware describeHardware() {
    cudaDeviceProp properties{};
    int driver = 0;
    int runtime = 0;
    CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
    CUDA_CHECK(cudaDriverGetVersion(&driver));
    CUDA_CHECK(cudaRuntimeGetVersion(&runtime));
    return {properties.name,
            std::to_string(properties.major) + "." + std::to_string(properties.minor),
            properties.multiProcessorCount, versionText(driver), versionText(runtime)};
}

void printHeading(const Benchmark& benchmark, const Hardware& hardware) {
    std::printf("\nLab %d, %s, on %s (CUDA %s)\n", benchmark.lab, benchmark.title.c_str(),
                hardware.gpu.c_str(), hardware.cudaRuntime.c_str());
    std::printf("Median times with a cold cache. The share is of the speed of %s.\n\n%*s",
                benchmark.peer.c_str(), kNameWidth, "");
    for (const std::unique_ptr<Problem>& problem : benchmark.problems) {
        std::printf(" | %-30s", problem->size().c_str());
    }
    std::printf("\n%*s", kNameWidth, "");
    for (std::size_t i = 0; i < benchmark.problems.size(); ++i) {
        std::printf(" | %8s %6s %8s %5s", "ms", "spread", benchmark.unit.c_str(), "share");
    }
    std::printf("\n");
}

void printRow(const Entry& entry, const Entry& peer) {
    std::printf("%-*s", kNameWidth, entry.name.c_str());
    for (std::size_t i = 0; i < entry.measurements.size(); ++i) {
        const Measurement& measurement = entry.measurements[i];
        std::printf(" | %8.3f %5.1f%% %8.1f %5.2f", measurement.milliseconds.median,
                    100 * measurement.milliseconds.spread, measurement.throughput,
                    shareOfPeer(entry, peer, i));
    }
    if (!entry.note.empty()) {
        std::printf(" | Skipped %s: %s", (entry.file.empty() ? entry.name : entry.file).c_str(),
                    entry.note.c_str());
    }
    // The row must be out before the next submission gets a chance to crash the program.
    std::printf("\n");
    std::fflush(stdout);
}

void writeJson(const std::string& path, const Benchmark& benchmark, const Hardware& hardware,
               const std::vector<Entry>& entries) {
    Json results = Json::array();
    for (const Entry& entry : entries) {
        results.push_back(toJson(entry, entries.front(), benchmark));
    }
    const Json report = {{"format", 1},
                         {"lab", benchmark.lab},
                         {"title", benchmark.title},
                         {"hardware",
                          {{"gpu", hardware.gpu},
                           {"capability", hardware.capability},
                           {"multiprocessors", hardware.multiprocessors},
                           {"cuda_driver", hardware.cudaDriver},
                           {"cuda_runtime", hardware.cudaRuntime}}},
                         {"peer", {{"name", benchmark.peer}, {"version", benchmark.peerVersion}}},
                         {"unit", benchmark.unit},
                         {"results", results}};
    std::ofstream file(path);
    file << report.dump(2) << '\n';
    file.close();
    if (!file) {
        throw std::runtime_error("Could not write " + path + ". Check for free space.");
    }
}

}  // namespace course
