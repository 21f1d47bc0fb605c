// A set-associative cache of lines, which drops the one that was used longest ago.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/timing/record/trace.h"

namespace sim::timing {

// State is what is kept with each line.
template <typename State, std::size_t kWays>
class Cache {
public:
    explicit Cache(double bytes)
        : sets_(std::max<std::size_t>(static_cast<std::size_t>(bytes) / kLineBytes / kWays, 1)),
          entries_(sets_ * kWays) {}

    [[nodiscard]] std::size_t sets() const { return sets_; }

    // A line that is not there takes the place of another, whose state goes to `evict` first.
    template <typename Evict>
    State& find(std::size_t set, std::uint64_t line, const Evict& evict) {
        Entry* const first = &entries_[set * kWays];
        Entry* oldest = first;
        for (Entry* entry = first; entry != first + kWays; ++entry) {
            if (entry->line == line) {
                entry->usedAt = ++clock_;
                return entry->state;
            }
            oldest = entry->usedAt < oldest->usedAt ? entry : oldest;
        }
        evict(oldest->state);
        *oldest = {line, ++clock_, {}};
        return oldest->state;
    }

private:
    struct Entry {
        std::uint64_t line = 0;
        std::uint64_t usedAt = 0;
        State state{};
    };

    std::size_t sets_;
    std::vector<Entry> entries_;
    std::uint64_t clock_ = 0;
};

}  // namespace sim::timing
