#include "support/paths.h"

namespace test {

std::filesystem::path repositoryRoot() {
    return REPOSITORY_ROOT;
}

std::filesystem::path buildDir() {
    return BUILD_DIR;
}

}  // namespace test
