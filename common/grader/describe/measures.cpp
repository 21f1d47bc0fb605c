#include "grader/describe/measures.h"

#include <algorithm>
#include <cmath>

namespace spec {
namespace {

// A plain loop loads each factor of each term, or else each input once, and stores each output.
double usefulWork(const Run& run, int passes = 1) {
    std::uint64_t plain = 0;
    for (const Buffer& buffer : run.lab.buffers) {
        const std::uint64_t once = buffer.bytes(run.sizes);
        if (buffer.isInput()) {
            plain +=
                run.lab.terms ? run.lab.work(run.sizes) * bytesOf(buffer.type.scalarOf(0)) : once;
        }
        plain += buffer.isOutput() ? once : 0;
    }
    return static_cast<double>(std::min(run.activity.effort.work, plain * passes));
}

// A block runs on one SM, which works on at most 128 threads at a time however many it holds.
Measurement measureParallelism(const Run& run) {
    constexpr double kLanesOfAnSm = 128;
    const double ofThreads = threadParallelism(run);
    const double ofBlocks = kLanesOfAnSm * usefulWork(run) /
                            std::max(1.0, static_cast<double>(run.activity.effort.blockWork));
    // Partial sums that are copied back are added one after another, by the host.
    double onHost = 0;
    for (const Operation& operation : run.activity.timeline) {
        onHost += run.lab.terms && run.lab.terms(run.sizes) > 1 ? operation.bytesToHost : 0;
    }
    if (const double ofHost = usefulWork(run) / std::max(onHost, 1.0);
        ofHost < std::min(ofThreads, ofBlocks)) {
        return {std::max(1.0, std::floor(ofHost)),
                "The host gets back many values to add up by itself. Reduce them on the device."};
    }
    const std::string block = run.lab.api == Api::kCuda ? "block" : "work-group";
    const std::string thread = run.lab.api == Api::kCuda ? "thread" : "work-item";
    return {std::max(1.0, std::floor(std::min(ofThreads, ofBlocks))),
            ofBlocks <= ofThreads
                ? "One " + block + " has much of the work, and a " + block +
                      " runs on a single SM. Share the work among many " + block +
                      "s in one launch."
                : "One " + thread +
                      " has a long chain of work, which the rest of the GPU must wait "
                      "for. Give each " +
                      thread + " a smaller share."};
}

std::function<double(const Run&)> totalOf(const char* first, const char* second) {
    return [=](const Run& run) { return run.activity.total(first) + run.activity.total(second); };
}

}  // namespace

double threadParallelism(const Run& run, int passes) {
    const auto span = static_cast<double>(run.activity.effort.span);
    return std::max(1.0, usefulWork(run, passes) / std::max(span, 1.0));
}

Measure costPer(const Weights& weights, std::function<double(const Run&)> per,
                const std::string& unit, const std::string& advice) {
    return {
        unit, [weights, per = std::move(per), advice](const Run& run) {
            const double divisor = std::max(per(run), 1.0);
            Measurement measurement{0, advice};
            double highest = 0;
            for (const LineCounters& line : run.activity.lines) {
                double cost = 0;
                for (const auto& [counter, weight] : weights) {
                    if (line.counts.count(counter) == 0) {
                        throw std::logic_error("A lab's measure asks for the counter " + counter +
                                               ", which the simulator does not have.");
                    }
                    cost += weight * line.count(counter);
                }
                measurement.value += cost / divisor;
                if (cost > highest) {
                    highest = cost;
                    measurement.advice =
                        line.file + ":" + std::to_string(line.line) + " costs the most. " + advice;
                }
            }
            return measurement;
        }};
}

Part parallelism() {
    return {"parallelism", "Parallelism", {}, {"(work / span)", measureParallelism, true, true}};
}

Part coalescing(const std::string& advice) {
    constexpr double kSector = sim::kSectorBytes;
    return {"coalescing",
            "Coalescing",
            {},
            costPer({{"global_load_sectors", kSector}, {"global_store_sectors", kSector}},
                    totalOf("global_load_bytes", "global_store_bytes"),
                    "(bytes moved / bytes used)", advice)};
}

Part bankConflicts() {
    return {"banks",
            "Bank conflicts",
            {},
            costPer({{"shared_load_conflicts", 1}, {"shared_store_conflicts", 1}},
                    totalOf("shared_load_requests", "shared_store_requests"),
                    "conflicts for each shared access",
                    "Let neighbouring threads use neighbouring words of shared memory, or pad each "
                    "row by one.")};
}

Part fewAtomics() {
    const auto elements = [](const Run& run) {
        return static_cast<double>(run.lab.buffers[0].shape(run.sizes).length());
    };
    return {"atomics",
            "Few atomics",
            {},
            costPer({{"global_atomics", 1}}, elements, "global atomics for each element",
                    "Add up within the block first, and let one thread make the atomic.")};
}

Part reuseOfLoads() {
    const auto outputs = [](const Run& run) {
        return static_cast<double>(run.lab.outputValues(run.sizes));
    };
    return {"reuse",
            "Reuse of loads",
            {},
            costPer({{"global_load_bytes", 1.0 / sizeof(float)}}, outputs,
                    "floats loaded for each output",
                    "Load a tile into shared memory once, and let many threads use it.")};
}

}  // namespace spec
