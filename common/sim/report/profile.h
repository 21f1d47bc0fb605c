// A kernel's counters by source line, and what a student can learn from them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/report/counters.h"
#include "sim/report/prediction.h"
#include "sim/report/source.h"

namespace sim {

// A profile covers one launch, or is the sum of all the launches of one kernel.
struct Profile {
    struct Advice {
        SourceLine where;
        std::string text;
        double saving = 0;  // the share of the kernel's time that following it would save
    };

    // As ptxas gives them, for one thread. The bytes are those of the spill instructions in the
    // code, however often they run.
    struct Registers {
        std::uint32_t count = 0;
        std::uint32_t spillStoreBytes = 0;
        std::uint32_t spillLoadBytes = 0;
    };

    std::string kernel;
    std::uint64_t launches = 0;
    std::uint64_t threads = 0;
    std::map<SourceLine, Counters> lines;
    std::uint64_t blocks = 0;
    // Of the last launch: x, y and z.
    std::vector<std::uint32_t> grid{};
    std::vector<std::uint32_t> block{};
    Effort effort{};
    bool isLibrary = false;     // The kernel is one of Thrust's or CUB's, for example.
    int callLine = 0;           // for such a kernel, the user's line that first led to it, if known
    bool widensFloats = false;  // Its floats pass through a formula in doubles, not just a sum.
    // An OpenCL kernel has none of these three.
    std::string instance{};  // "reduce<256>", where `kernel` is "reduce"
    std::optional<Registers> registers{};
    std::string whyNoRegisters{};
    std::optional<std::uint64_t> sampledBlocks{};  // of a single launch: see Results
    std::optional<Prediction> prediction{};        // if a GPU is named

    // No two of a program's kernels have the same.
    [[nodiscard]] const std::string& name() const { return instance.empty() ? kernel : instance; }

    Profile& operator+=(const Profile& later);
    [[nodiscard]] Counters total() const;

    // On the user's lines, with the largest saving first. advice.cpp has the method.
    [[nodiscard]] std::vector<Advice> advice() const;
};

}  // namespace sim
