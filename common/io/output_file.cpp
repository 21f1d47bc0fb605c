// The writing half of whole_file.h and matrix_file.h.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <random>
#include <string_view>

#include "io/descriptor.h"
#include "io/matrix_file.h"
#include "io/matrix_text.h"

namespace course {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;

FileError cannotWrite(const std::string& path, int error) {
    const bool isFull = error == ENOSPC || error == EDQUOT || error == EFBIG;
    return FileError{"cannot write " + path + ": " + std::strerror(error) +
                     (isFull ? ". Free some space, or write to another disk."
                             : ". Check the folder and permissions, or choose another name.")};
}

// Follows links.
std::optional<Status> statusOf(const std::string& path) {
    Status status = {};
    return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool isSameFile(const Status& a, const Status& b) {
    return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// The descriptor through which this program already prints to the file, as with /dev/stdout.
std::optional<int> ownStream(const Status& file) {
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
        Status status = {};
        if (fstat(stream, &status) == 0 && isSameFile(status, file)) {
            return stream;
        }
    }
    return std::nullopt;
}

// The name to rename onto so that a link stays a link, even one whose file does not exist yet.
fs::path linkTarget(const std::string& path) {
    constexpr int kMostLinks = 40;
    fs::path target = path;
    for (int i = 0; i < kMostLinks; ++i) {
        std::error_code notALink;
        const fs::path next = fs::read_symlink(target, notALink);
        if (notALink) {
            return target;
        }
        target = target.parent_path() / next;
    }
    throw cannotWrite(path, ELOOP);
}

bool writeAll(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = write(descriptor, text.data(), text.size());
        if (count < 0) {
            return false;
        }
        text.remove_prefix(count);
    }
    return true;
}

bool holds(const std::string& path, std::string_view text) {
    std::ifstream file(path, std::ios::binary);
    return std::equal(text.begin(), text.end(), std::istreambuf_iterator<char>(file), {});
}

// Writes beside the file and then renames, so the file is at all times either old or complete.
void replaceFile(const std::string& path, const std::optional<Status>& old, std::string_view text) {
    const fs::path target = linkTarget(path);
    const fs::path draft =
        target.parent_path() / (".matrix-" + std::to_string(std::random_device()()));
    Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL, old ? 0600 : 0666));
    if (!file.isOpen()) {
        throw cannotWrite(path, errno);
    }
    if (old) {
        // May fail on a disk that has no permissions to keep, such as a Windows drive in WSL.
        fchmod(file.get(), old->st_mode & 0777);
    }
    if (!writeAll(file.get(), text) || fsync(file.get()) != 0 || !file.close() ||
        std::rename(draft.c_str(), target.c_str()) != 0) {
        const int error = errno;
        unlink(draft.c_str());
        throw cannotWrite(path, error);
    }
}

}  // namespace

void checkOutputPath(const std::string& path, const std::vector<std::string>& inputs) {
    if (path.empty()) {
        throw FileError("the output file's name is empty. Give one, such as P.txt.");
    }
    const std::optional<Status> output = statusOf(path);
    if (!output && errno != ENOENT) {
        throw cannotWrite(path, errno);
    }
    if (output) {
        if (S_ISDIR(output->st_mode)) {
            throw FileError(path + " is a folder. Name a file inside it.");
        }
        const auto isOutput = [&](const std::string& name) {
            const std::optional<Status> input = statusOf(name);
            return input && S_ISREG(input->st_mode) && isSameFile(*input, *output);
        };
        const auto input = std::find_if(inputs.begin(), inputs.end(), isOutput);
        if (input != inputs.end()) {
            throw FileError("the output " + path + " is the same file as the input " + *input +
                            ", which would be lost. Choose another name for the output.");
        }
        if (ownStream(*output)) {
            return;
        }
        if (access(path.c_str(), W_OK) != 0) {
            throw cannotWrite(path, errno);
        }
    }
    const bool needsDraft = !output || S_ISREG(output->st_mode);
    if (needsDraft && access((linkTarget(path).parent_path() / ".").c_str(), W_OK) != 0) {
        throw cannotWrite(path, errno);
    }
}

void writeFile(const std::string& path, std::string_view bytes, Existing existing,
               const std::string& advice) {
    checkOutputPath(path, {});
    const std::optional<Status> old = statusOf(path);

    if (const std::optional<int> stream = old ? ownStream(*old) : std::nullopt) {
        std::fflush(nullptr);  // What was printed before must come out before.
        if (!writeAll(*stream, bytes)) {
            throw cannotWrite(path, errno);
        }
    } else if (old && !S_ISREG(old->st_mode)) {
        // Renaming would put a regular file in the place of a pipe or of /dev/null.
        const Descriptor device(open(path.c_str(), O_WRONLY));
        if (!device.isOpen() || !writeAll(device.get(), bytes)) {
            throw cannotWrite(path, errno);
        }
    } else if (old && old->st_size > 0 && existing == Existing::kKeepIfDifferent) {
        if (!holds(path, bytes)) {
            throw FileError(path + " already exists with other contents, and was left as it is. " +
                            advice);
        }
    } else {
        replaceFile(path, old, bytes);
    }
}

void writeMatrix(const std::string& path, const HostMatrix& matrix, Existing existing) {
    writeFile(path, formatMatrix(matrix), existing,
              "To multiply it, name both input files; to replace it, add --force.");
}

}  // namespace course
