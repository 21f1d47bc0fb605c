// Counts the edges at a million vertices: atomics that are spread over memory.
#pragma once

#include "../frame/job.h"

namespace prediction::vertex_degrees {

constexpr int kVertices = 1 << 20;
constexpr int kEdges = 1 << 22;

__global__ void countEdges(const unsigned* ends, unsigned* degrees) {
    atomicAdd(&degrees[ends[threadNumber()]], 1);
}

JOB(vertex_degrees) {
    auto* degrees = job.result<unsigned>(kVertices);
    const auto ordered = [&](const char* name, auto end) {
        job.version(name, countEdges, {kEdges / 256, 256}, job.input<unsigned>(kEdges, end),
                    degrees);
    };
    ordered("sorted", [](unsigned i) { return i / 4; });
    ordered("round_robin", [](unsigned i) { return i % kVertices; });
    ordered("shuffled", [](unsigned i) { return shuffled(i, 22) / 4; });
}

}  // namespace prediction::vertex_degrees
