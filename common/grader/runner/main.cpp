// Usage: runner FILE...
//
// The one program that holds the student's code. It makes the call that each file asks for, and
// stops after the first that does not return cleanly. It judges nothing.
#include <cstdio>
#include <fstream>
#include <vector>

#include "grader/runner/api.h"
#include "grader/runner/printing.h"

namespace grader {
namespace {

template <typename T>
void readInto(std::istream& file, T* items, std::size_t count) {
    file.read(reinterpret_cast<char*>(items), static_cast<std::streamsize>(count * sizeof(T)));
}

struct Contents {
    char isGuardDamaged = 0;
    Bytes bytes;
};

class Runner {
public:
    bool serve(const char* path) {
        std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
        file.exceptions(std::ios::failbit | std::ios::badbit);
        Request request;
        readInto(file.ignore(sizeof(Reply)), &request.header, 1);
        request.sizes.resize(request.header.sizeCount);
        request.buffers.resize(request.header.bufferCount);
        readInto(file, request.sizes.data(), request.sizes.size());
        readInto(file, request.buffers.data(), request.buffers.size());
        const std::streampos start = file.tellg();
        std::vector<Contents> contents;
        for (const Request::Buffer& buffer : request.buffers) {
            Bytes& bytes = contents.emplace_back(Contents{0, Bytes(buffer.given)}).bytes;
            readInto(file.ignore(1), bytes.data(), bytes.size());
        }

        Reply reply{};
        const bool hasRoom = prepare(request, contents);
        if (request.header.isPredicted) {
            contents.clear();
        }
        reply.state = hasRoom ? call(request, contents, reply) : Reply::kNoRoom;

        // The reply goes last, so that it vouches for the buffers.
        file.seekp(start);
        for (const auto& [isGuardDamaged, bytes] : contents) {
            file.put(isGuardDamaged)
                .write(reinterpret_cast<const char*>(bytes.data()), std::streamsize(bytes.size()));
        }
        file.seekp(0).write(reinterpret_cast<const char*>(&reply), sizeof reply);
        return reply.state == Reply::kReturned || reply.state == Reply::kAbsent;
    }

private:
    // A call of the same function and sizes gets the same buffers, so that a remembered answer
    // shows.
    bool prepare(const Request& request, const std::vector<Contents>& contents) try {
        if (request.sizes != previous_.sizes ||
            request.header.function != previous_.header.function ||
            request.header.isOnHost != previous_.header.isOnHost) {
            buffers_.clear();
        }
        previous_ = request;
        for (std::size_t i = 0; i < contents.size(); ++i) {
            if (i == buffers_.size()) {
                buffers_.emplace_back(request, i, api::memoryFor(request, i));
            }
            buffers_[i].write(contents[i].bytes);
        }
        return api::prepare(request, buffers_);
    } catch (const std::bad_alloc&) {
        return false;
    } catch (const api::Failure&) {
        return false;
    }

    Reply::State call(const Request& request, std::vector<Contents>& contents, Reply& reply) const
        try {
        spec::Arguments arguments{request.sizes, {}, request.header.function};
        for (const GuardedBuffer& buffer : buffers_) {
            arguments.buffers.push_back({buffer.data()});
        }
        if (request.header.isInPlace) {
            arguments.buffers.front() = arguments.buffers.back();
        }
        if (!api::call(request, arguments)) {
            return Reply::kAbsent;
        }
        // An answer in host memory must be there by the time that the function returns, so those
        // buffers are read before anything waits for the device.
        for (const bool isFirst : {true, false}) {
            for (std::size_t i = 0; i < contents.size(); ++i) {
                if ((request.header.isOnHost || request.buffers[i].isPinned) == isFirst) {
                    contents[i].bytes = buffers_[i].read();
                    contents[i].isGuardDamaged = buffers_[i].isGuardDamaged() ? 1 : 0;
                }
            }
            if (isFirst) {
                api::endCall();
            }
        }
        return Reply::kReturned;
    } catch (const api::Failure& failure) {
        reply = failure.reply;
        return reply.state;
    } catch (const std::exception& error) {
        std::snprintf(reply.text.data(), reply.text.size(), "%s", error.what());
        return Reply::kThrew;
    }

    Request previous_{};
    std::vector<GuardedBuffer> buffers_;
};

}  // namespace
}  // namespace grader

int main(int argc, char** argv) {
    grader::preparePrinting();
    grader::Runner runner;
    for (int i = 1; i < argc && runner.serve(argv[i]); ++i) {
    }
    grader::api::close();
}
