// Where the tests find the project. Both paths are absolute.
#pragma once

#include <filesystem>

namespace test {

std::filesystem::path repositoryRoot();
std::filesystem::path buildDir();

}  // namespace test
