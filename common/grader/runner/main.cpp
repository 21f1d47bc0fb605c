// Usage: runner FILE...
//
// The one program that holds the student's code. It makes the call that each file asks for, and
// stops after the first that does not return cleanly. It judges nothing.
#include <dlfcn.h>

#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "grader/runner/call.h"
#include "grader/runner/guarded_buffer.h"
#include "runtime/check.h"

namespace grader {
namespace {

struct FailedCall {
    cudaError_t status;
    int line;
};

// Only the simulator has this. It names a buffer, and watches an input or forgets an output.
void markBuffer(const float* data, const char* name, bool isInput) {
    using Mark = void (*)(const void*, const char*, int);
    if (const auto mark = reinterpret_cast<Mark>(dlsym(RTLD_DEFAULT, "labSimMarkBuffer"))) {
        mark(data, name, isInput ? 1 : 0);
    }
}

void await() {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
}

class Runner {
public:
    bool serve(const char* path) {
        std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
        file.exceptions(std::ios::failbit | std::ios::badbit);
        Request request{};
        file.read(reinterpret_cast<char*>(&request), sizeof request).ignore(sizeof(Reply));
        std::vector<std::vector<float>> contents;
        for (std::size_t i = 0; i < request.bufferCount; ++i) {
            std::vector<float>& values = contents.emplace_back(request.buffers[i].given);
            file.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(float));
        }

        Reply reply{};
        reply.state = prepare(request, contents) ? call(request, contents, reply) : Reply::kNoRoom;

        // The reply goes last, so that it vouches for the buffers.
        file.seekp(sizeof request + sizeof reply);
        for (const std::vector<float>& values : contents) {
            file.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
        }
        file.seekp(sizeof request).write(reinterpret_cast<const char*>(&reply), sizeof reply);
        return reply.state == Reply::kReturned || reply.state == Reply::kAbsent;
    }

private:
    // A call of the same sizes gets the same buffers, so that a remembered answer shows.
    bool prepare(const Request& request, const std::vector<std::vector<float>>& contents) try {
        if (request.sizes != previous_.sizes || request.isOnHost != previous_.isOnHost) {
            buffers_.clear();
        }
        previous_ = request;
        std::uint64_t floats = 0;
        for (std::size_t i = 0; i < request.bufferCount; ++i) {
            if (i == buffers_.size()) {
                buffers_.emplace_back(request, i);
            }
            buffers_[i].write(contents[i]);
            markBuffer(buffers_[i].data(), request.buffers[i].name.data(), i + 1 < contents.size());
            floats += request.buffers[i].length;
        }
        await();
        // The submission needs room for copies of its own.
        std::size_t free = 0;
        std::size_t total = 0;
        CUDA_CHECK(cudaMemGetInfo(&free, &total));
        return free / sizeof(float) > (request.isOnHost ? 2 * floats : floats / 2);
    } catch (const std::bad_alloc&) {
        return false;
    } catch (const FailedCall&) {
        return false;
    }

    Reply::State call(const Request& request, std::vector<std::vector<float>>& contents,
                      Reply& reply) const try {
        std::vector<float*> pointers;
        pointers.reserve(buffers_.size());
        for (const GuardedBuffer& buffer : buffers_) {
            pointers.push_back(buffer.data());
        }
        if (!request.isOnHost) {
            callOnDevice(request.sizes.data(), pointers.data());
            await();
        } else if (callOnHost == nullptr || !callOnHost(request.sizes.data(), pointers.data())) {
            return Reply::kAbsent;
        }
        // A host-side function must have its answer there by the time that it returns.
        for (std::size_t i = 0; i < buffers_.size(); ++i) {
            contents[i] = buffers_[i].read();
            reply.isGuardDamaged[i] = buffers_[i].isGuardDamaged();
        }
        await();
        return Reply::kReturned;
    } catch (const FailedCall& failure) {
        reply.cudaError = failure.status;
        reply.line = failure.line;
        std::snprintf(reply.text.data(), reply.text.size(), "\"%s\" (%s)",
                      cudaGetErrorString(failure.status), cudaGetErrorName(failure.status));
        return Reply::kCudaError;
    } catch (const std::exception& error) {
        std::snprintf(reply.text.data(), reply.text.size(), "%s", error.what());
        return Reply::kThrew;
    }

    Request previous_{};
    std::vector<GuardedBuffer> buffers_;
};

}  // namespace
}  // namespace grader

// A line counts only if it is the submission's own.
void course::failCudaCall(cudaError_t status, const char* file, int line) {
    const bool isOurs = std::string(file).rfind("common/grader/", 0) == 0;
    throw grader::FailedCall{status, isOurs ? 0 : line};
}

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // So that a crash loses nothing that was printed.
    grader::Runner runner;
    for (int i = 1; i < argc && runner.serve(argv[i]); ++i) {
    }
}
