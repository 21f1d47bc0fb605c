#include "support/paths.h"

#include <cctype>

namespace test {

std::filesystem::path repositoryRoot() {
    return REPOSITORY_ROOT;
}

std::filesystem::path buildDir() {
    return BUILD_DIR;
}

std::filesystem::path referenceOf(int lab) {
    const std::string prefix = "lab" + std::to_string(lab) + "_";
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(repositoryRoot() / "solutions")) {
        const std::filesystem::path& file = entry.path();
        const bool isRung = std::isdigit(file.filename().string()[0]) != 0;
        if (file.parent_path().filename().string().rfind(prefix, 0) == 0 && !isRung &&
            (file.extension() == ".cu" || file.extension() == ".cpp")) {
            return file;
        }
    }
    return {};
}

}  // namespace test
