// Happens-before between launches and copies: streams, events and the host's waits.
//
// The simulator carries out each operation when it is issued. This keeps track of which of them a
// GPU would have been free to overlap, and which the host does not yet know to be over.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>

#include "sim/checks/stamp.h"
#include "sim/exec/launch.h"

namespace sim {

using StreamId = std::uint32_t;
// For each stream, the last serial known to be over.
using Clock = std::map<StreamId, Serial>;

struct Operation {
    std::string name;  // "cudaMemcpyAsync", or the kernel's
    CallStack issuedAt;
    const Program* program = nullptr;  // null for a copy
    Extent grid{};
    Extent block{};
    StreamId stream = 0;
    Serial first = 0;
    Serial last = 0;
};

class Timeline {
public:
    static constexpr StreamId kDefaultStream = 0;

    Timeline() { streams_[kDefaultStream]; }

    // A blocking stream and the default stream wait for each other.
    StreamId createStream(bool isBlocking);
    void destroyStream(StreamId stream);

    // Makes it the present operation. Null when the serials have run out.
    const Operation* issue(Operation operation, StreamId id);
    // What an event recorded now stands for.
    Clock record(StreamId id);
    void makeWait(StreamId stream, const Clock& clock);
    void hostWaits(const Clock& clock);
    void hostWaitsForAll();

    // Everything below this is over before the present operation starts.
    [[nodiscard]] Serial floor() const { return floor_; }
    // These give null when the serial's operation is over: before the present one starts, or as far
    // as the host knows.
    [[nodiscard]] const Operation* overlapping(Serial serial) const;
    [[nodiscard]] const Operation* unawaited(Serial serial) const;

private:
    struct Stream {
        bool isBlocking = true;
        bool isDestroyed = false;
        Clock clock;
        std::deque<Operation> unawaited;
    };

    std::map<StreamId, Stream> streams_;
    StreamId nextStream_ = 1;
    Serial nextSerial_ = 1;
    Clock present_;
    Serial floor_ = 1;
};

}  // namespace sim
