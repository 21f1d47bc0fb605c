// Two stopwatches. Each starts when it is made.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <memory>

namespace course {

// The host's clock. A launch returns before its kernel ends, so synchronise before reading it.
class WallTimer {
public:
    double milliseconds() const {
        return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    }

    // The same, and starts again.
    double lap() {
        const double elapsed = milliseconds();
        start_ = Clock::now();
        return elapsed;
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

// The device's clock, read by two events that queue up in the default stream with the work.
class EventTimer {
public:
    EventTimer();

    // Queues the second event, and does not wait.
    void stop();

    // Waits for the second event.
    double milliseconds() const;

private:
    using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;
    static Event makeEvent();

    Event start_ = makeEvent();
    Event stop_ = makeEvent();
};

}  // namespace course
