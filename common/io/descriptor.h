#pragma once

#include <unistd.h>

#include <utility>

namespace course {

// Owns a file descriptor, or the -1 of an open() that failed.
class Descriptor {
public:
    explicit Descriptor(int descriptor) : descriptor_(descriptor) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (isOpen()) {
            ::close(descriptor_);
        }
    }

    int get() const { return descriptor_; }
    bool isOpen() const { return descriptor_ >= 0; }

    // For writers: a network file system may report a full disk only now.
    bool close() { return ::close(std::exchange(descriptor_, -1)) == 0; }

private:
    int descriptor_;
};

}  // namespace course
