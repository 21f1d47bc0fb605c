#include "sim/checks/timeline.h"

#include <algorithm>
#include <limits>

namespace sim {
namespace {

Serial reading(const Clock& clock, StreamId stream) {
    const auto found = clock.find(stream);
    return found == clock.end() ? 0 : found->second;
}

void advance(Clock& clock, const Clock& other) {
    for (const auto& [stream, serial] : other) {
        clock[stream] = std::max(clock[stream], serial);
    }
}

std::deque<Operation>::const_iterator firstAfter(const std::deque<Operation>& operations,
                                                 Serial serial) {
    return std::partition_point(
        operations.begin(), operations.end(),
        [serial](const Operation& operation) { return operation.last <= serial; });
}

}  // namespace

StreamId Timeline::createStream(bool isBlocking) {
    streams_[nextStream_].isBlocking = isBlocking;
    return nextStream_++;
}

void Timeline::destroyStream(StreamId stream) {
    streams_.at(stream).isDestroyed = true;
}

Clock Timeline::record(StreamId id) {
    Stream& stream = streams_.at(id);
    if (id == kDefaultStream) {
        for (const auto& [otherId, other] : streams_) {
            if (other.isBlocking && otherId != id) {
                advance(stream.clock, other.clock);
            }
        }
    } else if (stream.isBlocking) {
        advance(stream.clock, streams_.at(kDefaultStream).clock);
    }
    return stream.clock;
}

const Operation* Timeline::issue(Operation operation, StreamId id) {
    const std::uint64_t serials = operation.grid.count();
    if (serials >= std::numeric_limits<Serial>::max() - nextSerial_) {
        return nullptr;
    }
    operation.stream = id;
    operation.first = floor_ = nextSerial_;
    nextSerial_ += static_cast<Serial>(serials);
    operation.last = nextSerial_ - 1;

    present_ = record(id);
    for (const auto& [otherId, other] : streams_) {
        const auto overlapping = firstAfter(other.unawaited, reading(present_, otherId));
        if (overlapping != other.unawaited.end()) {
            floor_ = std::min(floor_, overlapping->first);
        }
    }
    Stream& stream = streams_.at(id);
    stream.clock[id] = operation.last;
    return &stream.unawaited.emplace_back(std::move(operation));
}

void Timeline::makeWait(StreamId stream, const Clock& clock) {
    record(stream);
    advance(streams_.at(stream).clock, clock);
}

// What the host has waited for precedes all that it issues later, so it can be forgotten.
void Timeline::hostWaits(const Clock& clock) {
    for (auto entry = streams_.begin(); entry != streams_.end();) {
        std::deque<Operation>& operations = entry->second.unawaited;
        operations.erase(operations.begin(), firstAfter(operations, reading(clock, entry->first)));
        if (!entry->second.isDestroyed || !operations.empty()) {
            ++entry;
            continue;
        }
        for (auto& [id, other] : streams_) {
            other.clock.erase(entry->first);
        }
        entry = streams_.erase(entry);
    }
}

void Timeline::hostWaitsForAll() {
    Clock everything;
    for (const auto& [id, stream] : streams_) {
        everything[id] = nextSerial_;
    }
    hostWaits(everything);
}

const Operation* Timeline::unawaited(Serial serial) const {
    for (const auto& [id, stream] : streams_) {
        const auto operation = firstAfter(stream.unawaited, serial - 1);
        if (operation != stream.unawaited.end() && operation->first <= serial) {
            return &*operation;
        }
    }
    return nullptr;
}

const Operation* Timeline::overlapping(Serial serial) const {
    const Operation* operation = serial < floor_ ? nullptr : unawaited(serial);
    return operation != nullptr && operation->last > reading(present_, operation->stream)
               ? operation
               : nullptr;
}

}  // namespace sim
