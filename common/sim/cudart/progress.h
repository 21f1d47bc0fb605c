// Shows that a long kernel is getting on. A short one shows nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace sim {

class Progress {
public:
    Progress(std::string kernel, std::uint64_t blocks);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void show(std::uint64_t blocksDone);

private:
    using Clock = std::chrono::steady_clock;

    std::string kernel_;
    std::uint64_t blocks_;
    Clock::time_point start_;
    Clock::time_point due_;
    bool isLineOpen_ = false;
};

}  // namespace sim
