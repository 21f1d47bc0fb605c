#include "opencl/watch/waits.h"

#include <algorithm>

#include "opencl/watch/state.h"

namespace opencl::watch {

Waits::Command Waits::enqueue(cl_command_queue queue, bool hasWaitList, cl_event event) {
    followsOthers_[queue] = followsOthers_[queue] || hasWaitList;
    const Command command{followsOthers_[queue] ? nullptr : queue, ++commandCount_};
    if (event != nullptr) {
        events_[event] = command;
    }
    return command;
}

void Waits::expectWaitFor(cl_command_queue queue, const Command& read) {
    reads_.push_back({{queue, read.number}, sim::CallStack::here()});
    unreadLaunch_.reset();
}

void Waits::await(const Command& command) {
    const auto isCovered = [&command](const Read& read) {
        return (command.queue == nullptr || command.queue == read.command.queue) &&
               read.command.number <= command.number;
    };
    reads_.erase(std::remove_if(reads_.begin(), reads_.end(), isCovered), reads_.end());
}

void Waits::await(cl_event event) {
    const auto known = events_.find(event);
    await(known != events_.end() ? known->second : Command{nullptr, commandCount_});
}

void Waits::reportUnawaited() {
    for (const Read& read : reads_) {
        reportError(sim::Kind::kRace,
                    "This read does not block, and nothing waits for it, so the function may "
                    "return before the values arrive.",
                    "Pass CL_TRUE as its third argument, or call clFinish after it; to flush or "
                    "release the queue does not wait.",
                    read.madeAt.userLine());
    }
    if (unreadLaunch_) {
        reportError(sim::Kind::kApiMisuse,
                    "The result of this launch is never read back. With CL_MEM_USE_HOST_PTR a "
                    "device may work on a copy of the host's memory, as a GPU does.",
                    "Read or map the buffer after the launch.", unreadLaunch_->userLine());
    }
    *this = {};
}

}  // namespace opencl::watch
