// One warp on the modelled SM: where it is in its trace, and when its registers are ready.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "sim/timing/code/code.h"
#include "sim/timing/record/trace.h"

namespace sim::timing {

// The last few of a series of times.
class History {
public:
    static constexpr unsigned kLength = 256;

    void add(double time) { times_[count_++ % kLength] = time; }
    // 0 if there have not been so many.
    [[nodiscard]] double ago(unsigned steps) const {
        return steps > count_ ? 0 : times_[(count_ - steps) % kLength];
    }
    void clear() { count_ = 0; }

private:
    std::array<double, kLength> times_{};
    std::uint64_t count_ = 0;
};

struct WarpState {
    struct Register {
        double readyAt = 0;
        std::uint32_t site = 0;  // of the instruction that wrote it
    };

    const Event* next = nullptr;
    const Event* end = nullptr;
    const Line* line = nullptr;
    unsigned lanes = 0;  // that it started with
    unsigned number = 0;
    unsigned scheduler = 0;
    double time = 0;  // at which it can issue again
    std::vector<Register> registers;

    // What keeps an instruction from counting as issued earlier.
    double regionStart = 0;
    double predicateAt = 0;
    std::array<double, 2> storedAt{};  // to shared memory, and to any other
    History issues;
    History loadedWords;  // when each arrived, and so freed its place among the registers
    unsigned trips = 0;

    double drainedAt = 0;  // when its last store has reached L2
    double copiesArriveAt = 0;
    std::deque<double> copyGroups;
    bool hasPolled = false;
    unsigned spills = 0;
    double idleLanesDue = 0;

    void start(const WarpTrace& trace, double at) {
        next = trace.events.data();
        end = next + trace.events.size();
        line = trace.lines.data();
        lanes = next->lanes;
        time = regionStart = at;
        hasPolled = false;
        copyGroups.clear();
        issues.clear();
        loadedWords.clear();
    }
};

}  // namespace sim::timing
