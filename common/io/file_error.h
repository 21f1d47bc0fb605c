#pragma once

#include <stdexcept>

namespace course {

// A file that cannot be read, understood or written. The message is ready to print.
struct FileError : std::runtime_error {
    using runtime_error::runtime_error;
};

}  // namespace course
