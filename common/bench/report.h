// The results as a table and as JSON; docs/benchmarks.md describes both.
#pragma once

#include <string>
#include <vector>

#include "bench/benchmark.h"
#include "bench/measurement.h"

namespace course {

struct Hardware {
    std::string gpu;
    std::string capability;
    int multiprocessors = 0;
    std::string cudaDriver;
    std::string cudaRuntime;
};

Hardware describeHardware();

void printHeading(const Benchmark& benchmark, const Hardware& hardware);
void printRow(const Entry& entry, const Entry& peer);

// The first entry is the peer.
void writeJson(const std::string& path, const Benchmark& benchmark, const Hardware& hardware,
               const std::vector<Entry>& entries);

}  // namespace course
