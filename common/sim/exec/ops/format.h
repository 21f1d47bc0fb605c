// A kernel's printf, on the host's.
#pragma once

#include <cstdint>
#include <string>

namespace sim {

class FormatArguments {
public:
    FormatArguments() = default;
    FormatArguments(const FormatArguments&) = delete;
    FormatArguments& operator=(const FormatArguments&) = delete;
    virtual ~FormatArguments() = default;

    // The bits of the next argument, which has 4 or 8 bytes.
    virtual std::uint64_t next(unsigned bytes) = 0;
    virtual std::string stringAt(std::uint64_t address) = 0;
};

// A conversion that CUDA does not know, %n among them, is copied as it stands.
std::string format(const std::string& pattern, FormatArguments& arguments);

}  // namespace sim
