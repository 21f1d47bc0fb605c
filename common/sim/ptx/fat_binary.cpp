#include "sim/ptx/fat_binary.h"

#include <cstdint>
#include <cstring>
#include <string>

#include "sim/ptx/module.h"

namespace sim::ptx {
namespace {

// The wrapper is declared in the toolkit's fatbinary_section.h. The two headers are not
// documented; these are the fields that nvcc 12 and 13 write.
struct Wrapper {
    std::uint32_t magic;
    std::uint32_t version;
    const char* data;
};

struct FileHeader {
    std::uint32_t magic;
    std::uint16_t version;
    std::uint16_t headerSize;
    std::uint64_t size;
};

struct EntryHeader {
    std::uint16_t kind;
    std::uint16_t version;
    std::uint32_t headerSize;
    std::uint64_t size;
    std::uint32_t compressedSize;  // 0 when stored plainly
    std::uint32_t optionsOffset;
    std::uint32_t isaVersion;
    std::uint32_t capability;
};

constexpr std::uint32_t kWrapperMagic = 0x466243b1;
constexpr std::uint32_t kFileMagic = 0xba55ed50;
constexpr std::uint16_t kPtxKind = 1;

template <typename T>
T read(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

}  // namespace

std::string_view embeddedPtx(const void* wrapper, unsigned capability) {
    const auto outer = read<Wrapper>(wrapper);
    if (outer.magic != kWrapperMagic || read<FileHeader>(outer.data).magic != kFileMagic) {
        throw ParseError("the device code is in an unknown format");
    }
    const auto file = read<FileHeader>(outer.data);
    std::string_view entries(outer.data + file.headerSize, file.size);
    std::string_view best;
    unsigned bestCapability = 0;
    while (entries.size() >= sizeof(EntryHeader)) {
        const auto entry = read<EntryHeader>(entries.data());
        if (entry.headerSize == 0 || entry.headerSize + entry.size > entries.size()) {
            break;
        }
        if (entry.kind == kPtxKind && entry.compressedSize == 0 && entry.capability <= capability &&
            entry.capability > bestCapability) {
            best = entries.substr(entry.headerSize, entry.size);
            bestCapability = entry.capability;
        }
        entries.remove_prefix(entry.headerSize + entry.size);
    }
    if (best.empty()) {
        throw ParseError("the program holds no uncompressed PTX for compute_" +
                         std::to_string(capability) + " or older");
    }
    return best.substr(0, best.find('\0'));
}

}  // namespace sim::ptx
