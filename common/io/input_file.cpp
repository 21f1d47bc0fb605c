#include "io/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>
#include <string_view>
#include <vector>

#include "io/descriptor.h"
#include "io/file_error.h"
#include "io/size_limits.h"
#include "io/whole_file.h"

namespace course {
namespace {

FileError cannotRead(const std::string& path) {
    const std::string cause = std::strerror(errno);
    return FileError{"cannot read " + path + ": " + cause + ". Check the name and permissions."};
}

void checkSize(const std::string& path, std::size_t bytes, bool isMatrixText) {
    if (bytes > kMaxFileBytes) {
        throw FileError(path + " is over the limit of " + std::to_string(kMaxFileBytes >> 20) +
                        (isMatrixText ? " MiB for a matrix file. Use a smaller matrix."
                                      : " MiB. Use a smaller file."));
    }
}

std::string readWhole(const std::string& path, bool isMatrixText) {
    // Without O_NONBLOCK, opening a named pipe that nobody writes to would wait for ever.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK));
    struct stat status = {};
    if (!file.isOpen() || fcntl(file.get(), F_SETFL, 0) != 0 || fstat(file.get(), &status) != 0) {
        throw cannotRead(path);
    }
    if (S_ISDIR(status.st_mode)) {
        throw FileError(path + " is a folder. Name a " + (isMatrixText ? "matrix " : "") +
                        "file inside it.");
    }
    checkSize(path, status.st_size, isMatrixText);

    std::string text;
    text.reserve(status.st_size);
    std::vector<char> buffer(std::size_t{1} << 16);
    while (const ssize_t count = read(file.get(), buffer.data(), buffer.size())) {
        if (count < 0) {
            throw cannotRead(path);
        }
        const std::string_view chunk(buffer.data(), count);
        if (isMatrixText && chunk.find('\0') != std::string_view::npos) {
            throw FileError(path + " is not plain text: it is UTF-16, or binary like .xlsx, .npy " +
                            "or .mat. Save it as text or CSV in UTF-8.");
        }
        checkSize(path, text.size() + chunk.size(), isMatrixText);
        text += chunk;
    }
    if (text.empty() && S_ISFIFO(status.st_mode)) {
        throw FileError(path + " is a pipe that nothing writes to. Save the input in a file.");
    }
    return text;
}

}  // namespace

std::string readTextFile(const std::string& path) {
    return readWhole(path, true);
}

std::string readFile(const std::string& path) {
    return readWhole(path, false);
}

}  // namespace course
