// Each thread follows 256 links, so that every load waits for the one before.
#pragma once

#include "../frame/job.h"

namespace prediction::linked_lists {

constexpr int kBits = 22;
constexpr int kNodes = 1 << kBits;
constexpr int kLists = 4096;

__global__ void follow(const unsigned* next, unsigned* out, int spacing, int steps) {
    unsigned node = threadNumber() * spacing;
    for (int step = 0; step < steps; ++step) {
        node = next[node];
    }
    out[threadNumber()] = node;
}

JOB(linked_lists) {
    auto* out = job.scratch<unsigned>(kLists);
    const auto laidOut = [&](const char* name, int spacing, auto next) {
        job.version(name, follow, {kLists / 64, 64}, job.input<unsigned>(kNodes, next), out,
                    spacing, 256);
    };
    laidOut("scattered", 1, [](unsigned i) { return shuffled(i, kBits); });
    laidOut("interleaved", 1, [](unsigned i) { return (i + kLists) % kNodes; });
    laidOut("consecutive", kNodes / kLists, [](unsigned i) { return (i + 1) % kNodes; });
}

}  // namespace prediction::linked_lists
