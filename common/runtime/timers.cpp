#include "runtime/timers.h"

#include "runtime/check.h"

namespace course {

EventTimer::EventTimer() {
    CUDA_CHECK(cudaEventRecord(start_.get()));
}

void EventTimer::stop() {
    CUDA_CHECK(cudaEventRecord(stop_.get()));
}

double EventTimer::milliseconds() const {
    CUDA_CHECK(cudaEventSynchronize(stop_.get()));
    float elapsed = 0;
    CUDA_CHECK(cudaEventElapsedTime(&elapsed, start_.get(), stop_.get()));
    return elapsed;
}

EventTimer::Event EventTimer::makeEvent() {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate(&event));
    return {event, &cudaEventDestroy};
}

}  // namespace course
