// Writing loses nothing that was there before.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <filesystem>

#include "io/descriptor.h"
#include "io/matrix_texts.h"
#include "support/scratch.h"

namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using course::Existing;

constexpr const char* kText = "1.5 2.0\n3.0 4.0\n";

void writeSample(const fs::path& path, Existing existing = Existing::kReplace) {
    course::writeMatrix(path, {2, 2, {1.5F, 2, 3, 4}}, existing);
}

std::string errorChecking(const fs::path& path, const std::vector<std::string>& inputs = {}) {
    return test::errorOf([&] { course::checkOutputPath(path, inputs); });
}

std::ptrdiff_t fileCount(const test::ScratchDir& dir) {
    return std::distance(fs::directory_iterator(dir.path()), fs::directory_iterator());
}

// While it lives, the disk is as good as full after so many bytes of a file.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : oldHandler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &oldLimit_);
        const rlimit limit{bytes, oldLimit_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    FileSizeLimit(const FileSizeLimit&) = delete;
    FileSizeLimit& operator=(const FileSizeLimit&) = delete;
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &oldLimit_);
        std::signal(SIGXFSZ, oldHandler_);
    }

private:
    void (*oldHandler_)(int);
    rlimit oldLimit_{};
};

}  // namespace

TEST_CASE("A new file gets the usual permissions and nothing is left beside it", "[io]") {
    const test::ScratchDir dir;
    const std::string name = "P $1 'x'" + std::string(240, 'y');
    writeSample(dir.path() / name);
    CHECK(dir.read(name) == kText);
    CHECK(fileCount(dir) == 1);
    CHECK(fs::status(dir.path() / name).permissions() ==
          fs::status(dir.write("other", "")).permissions());
}

TEST_CASE("A replaced file keeps its permissions", "[io]") {
    const test::ScratchDir dir;
    const fs::path path = dir.write("P.txt", std::string(100, 'x'));
    fs::permissions(path, fs::perms(0660));
    writeSample(path);
    CHECK(dir.read("P.txt") == kText);
    CHECK(fs::status(path).permissions() == fs::perms(0660));
}

TEST_CASE("A link stays a link, and its file is written", "[io]") {
    const test::ScratchDir dir;
    dir.write("results/old.txt", "old");
    for (const std::string name : {"old.txt", "new.txt"}) {
        fs::create_symlink("results/" + name, dir.path() / name);
        writeSample(dir.path() / name);
        CHECK(fs::is_symlink(dir.path() / name));
        CHECK(dir.read("results/" + name) == kText);
    }
}

TEST_CASE("A file of other contents is kept when asked", "[io]") {
    const test::ScratchDir dir;
    for (const std::string& other : {std::string("1 2\n"), kText + std::string("5 6\n")}) {
        const fs::path path = dir.write("M.txt", other);
        CHECK_THAT(test::errorOf([&] { writeSample(path, Existing::kKeepIfDifferent); }),
                   ContainsSubstring("--force"));
        CHECK(dir.read("M.txt") == other);
    }
    for (const fs::path& path :
         {dir.write("same", kText), dir.write("empty", ""), dir.path() / "absent"}) {
        writeSample(path, Existing::kKeepIfDifferent);
        CHECK(dir.read(path.filename()) == kText);
    }
}

TEST_CASE("An input is refused as the output, under any of its names", "[io]") {
    const test::ScratchDir dir;
    const std::vector<std::string> inputs = {dir.write("M.txt", "1"), dir.write("N.txt", "1")};
    fs::create_symlink("N.txt", dir.path() / "soft");
    fs::create_hard_link(inputs[1], dir.path() / "hard");
    for (const char* name : {"N.txt", "./N.txt", "soft", "hard"}) {
        CHECK_THAT(errorChecking(dir.path() / name, inputs),
                   ContainsSubstring("same file as the input " + inputs[1]));
    }
    CHECK_NOTHROW(course::checkOutputPath(dir.write("copy", "1"), inputs));
}

TEST_CASE("A path that cannot be written is refused beforehand", "[io]") {
    const test::ScratchDir dir;
    fs::create_symlink("loop", dir.path() / "loop");
    CHECK_THAT(errorChecking(""), ContainsSubstring("name is empty"));
    CHECK_THAT(errorChecking(dir.path()), ContainsSubstring("is a folder"));
    CHECK_THAT(errorChecking(dir.path() / "no/P.txt"), ContainsSubstring("No such file"));
    CHECK_THAT(errorChecking(dir.write("f", "") / "P.txt"), ContainsSubstring("Not a directory"));
    CHECK_THAT(errorChecking(dir.path() / "loop"), ContainsSubstring("symbolic links"));
    if (geteuid() != 0) {  // Root may write to anything.
        fs::permissions(dir.path() / "f", fs::perms::owner_read);
        CHECK_THAT(errorChecking(dir.path() / "f"), ContainsSubstring("Permission denied"));
    }
}

TEST_CASE("A write that fails half way is reported, and the old file survives", "[io]") {
    const test::ScratchDir dir;
    const fs::path path = dir.write("P.txt", "old");
    const std::string message = test::errorOf([&] {
        const FileSizeLimit limit(8);
        writeSample(path);
    });
    CHECK_THAT(message, ContainsSubstring("cannot write " + path.string()));
    CHECK_THAT(message, ContainsSubstring("Free some space"));
    CHECK(dir.read("P.txt") == "old");
    CHECK(fileCount(dir) == 1);
}

// A pipe stands in for /dev/null, which a faulty writer run by root would destroy.
TEST_CASE("What is not a regular file is written to, not replaced", "[io]") {
    const test::ScratchDir dir;
    const fs::path path = dir.path() / "pipe";
    REQUIRE(mkfifo(path.c_str(), 0600) == 0);
    const course::Descriptor reader(open(path.c_str(), O_RDONLY | O_NONBLOCK));
    writeSample(path, Existing::kKeepIfDifferent);
    CHECK(fs::is_fifo(path));
    std::array<char, 64> received{};
    REQUIRE(read(reader.get(), received.data(), received.size() - 1) > 0);
    CHECK(std::string(received.data()) == kText);
}

TEST_CASE("A log that the program prints to is added to, not replaced", "[io]") {
    const test::ScratchDir dir;
    const course::Descriptor log(open(dir.write("log", "before\n").c_str(), O_WRONLY | O_APPEND));
    const course::Descriptor saved(dup(STDERR_FILENO));
    dup2(log.get(), STDERR_FILENO);
    CHECK_NOTHROW(writeSample("/proc/self/fd/2"));
    dup2(saved.get(), STDERR_FILENO);
    CHECK(dir.read("log") == std::string("before\n") + kText);
}
