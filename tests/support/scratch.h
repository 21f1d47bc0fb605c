// A folder for one test's files.
#pragma once

#include <filesystem>
#include <string>

namespace test {

// Starts empty, and is deleted with all that it holds.
class ScratchDir {
public:
    ScratchDir();
    ~ScratchDir();
    ScratchDir(const ScratchDir&) = delete;
    ScratchDir& operator=(const ScratchDir&) = delete;

    const std::filesystem::path& path() const { return path_; }

    // Writes exactly these bytes, making folders on the way, and returns the file's full path.
    std::filesystem::path write(const std::filesystem::path& name, const std::string& text) const;

    // Throws if there is no such file.
    std::string read(const std::filesystem::path& name) const;

private:
    std::filesystem::path path_;
};

}  // namespace test
