// What the reader makes of the file itself.
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>

#include "io/descriptor.h"
#include "io/input_file.h"
#include "io/matrix_texts.h"
#include "io/size_limits.h"
#include "support/paths.h"
#include "support/scratch.h"

namespace {

using Catch::Matchers::ContainsSubstring;
using namespace std::string_literals;

std::string errorReading(const std::string& path) {
    std::string message = test::errorOf([&] { course::readFactors(path, path); });
    CHECK_THAT(message, ContainsSubstring(path));
    return message;
}

}  // namespace

TEST_CASE("The sample matrices are 16x16", "[io]") {
    const std::filesystem::path data = test::repositoryRoot() / "data";
    const course::Factors factors = course::readFactors(data / "M.txt", data / "N.txt");
    for (const course::HostMatrix& matrix : {factors.m, factors.n}) {
        CHECK(matrix.height == 16);
        CHECK(matrix.width == 16);
    }
    CHECK(factors.m.elements.at(1) == 0.21F);
    CHECK(factors.m.elements.at(16) == -0.24F);
    CHECK(factors.m.elements != factors.n.elements);
}

TEST_CASE("What is no matrix file is refused with its name", "[io]") {
    const test::ScratchDir dir;
    CHECK_THAT(errorReading(dir.path() / "absent"), ContainsSubstring("No such file"));
    CHECK_THAT(errorReading(dir.path()), ContainsSubstring("is a folder"));
    CHECK_THAT(errorReading(dir.write("empty", "")), ContainsSubstring("holds no numbers"));
    CHECK_THAT(errorReading(dir.write("wide", "\xFF\xFE\x31\0\n\0"s)), ContainsSubstring("UTF-16"));
    CHECK_THAT(errorReading(dir.write("M.npy", "\x93NUMPY\1\0"s)), ContainsSubstring("binary"));
}

TEST_CASE("Endless and huge files are refused without being read through", "[io]") {
    CHECK_THAT(errorReading("/dev/zero"), ContainsSubstring("not plain text"));

    const test::ScratchDir dir;
    const std::filesystem::path sparse = dir.write("huge", "1 2 3\n");
    std::filesystem::resize_file(sparse, course::kMaxFileBytes + 1);
    CHECK_THAT(errorReading(sparse), ContainsSubstring("over the limit of 512 MiB"));
}

TEST_CASE("A pipe is read if it has a writer, and not waited on otherwise", "[io]") {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const course::Descriptor reader(ends[0]);
    course::Descriptor writer(ends[1]);
    REQUIRE(write(writer.get(), "1 2\n", 4) == 4);
    REQUIRE(writer.close());
    CHECK(course::readTextFile("/dev/fd/" + std::to_string(reader.get())) == "1 2\n");

    const test::ScratchDir dir;
    const std::filesystem::path named = dir.path() / "pipe";
    REQUIRE(mkfifo(named.c_str(), 0600) == 0);
    CHECK_THAT(errorReading(named), ContainsSubstring("a pipe that nothing writes to"));
}
