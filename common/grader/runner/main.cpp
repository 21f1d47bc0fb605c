// Usage: runner FILE...
//
// The one program that holds the student's code. It makes the call that each file asks for, and
// stops after the first that does not return cleanly. It judges nothing.
#include <cstdio>
#include <fstream>
#include <vector>

#include "grader/runner/api.h"

namespace grader {
namespace {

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
        for (std::size_t i = 0; i < request.bufferCount; ++i) {
            if (i == buffers_.size()) {
                buffers_.emplace_back(request, i, api::memoryFor(request));
            }
            buffers_[i].write(contents[i]);
        }
        return api::prepare(request, buffers_);
    } catch (const std::bad_alloc&) {
        return false;
    } catch (const api::Failure&) {
        return false;
    }

    Reply::State call(const Request& request, std::vector<std::vector<float>>& contents,
                      Reply& reply) const try {
        std::vector<float*> pointers;
        pointers.reserve(buffers_.size());
        for (const GuardedBuffer& buffer : buffers_) {
            pointers.push_back(buffer.data());
        }
        if (request.isInPlace) {
            pointers.front() = pointers.back();
        }
        if (!api::call(request, pointers.data())) {
            return Reply::kAbsent;
        }
        // A host-side function must have its answer there by the time that it returns.
        for (std::size_t i = 0; i < buffers_.size(); ++i) {
            contents[i] = buffers_[i].read();
            reply.isGuardDamaged[i] = buffers_[i].isGuardDamaged();
        }
        api::endCall();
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
    std::setvbuf(stdout, nullptr, _IOLBF, 0);  // So that a crash loses nothing that was printed.
    grader::Runner runner;
    for (int i = 1; i < argc && runner.serve(argv[i]); ++i) {
    }
    grader::api::close();
}
