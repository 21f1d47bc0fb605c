// Which work-items of a launch do their own work. The grader changes that to see who does how much:
// what is still right when only the first work-item takes part is that work-item's share.
#pragma once

#include <cstdint>

namespace opencl {

enum class Participants : std::uint8_t {
    kAll,
    kAllAndPrepare,  // The same, and the sources for the last two go into the device's cache.
    kNone,           // Launches do nothing, so an answer that is still right comes from the host.
    kFirstGroup,     // Every work-group is told that it is the first.
    kFirstItem,      // And so is every work-item.
};

}  // namespace opencl
