// Where the tests find the project. Both paths are absolute.
#pragma once

#include <filesystem>

namespace test {

std::filesystem::path repositoryRoot();
std::filesystem::path buildDir();

// The reference solution, or an empty path if there is no such lab.
std::filesystem::path referenceOf(int lab);

}  // namespace test
