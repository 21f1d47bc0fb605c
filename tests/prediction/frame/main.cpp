// Runs the jobs that are linked with it.
//
//     program [NAME...]          launches each version once, and prints its name
//     program --time [NAME...]   on a GPU: checks that a job's versions agree, and prints their
//     times program --list             prints the jobs' names
//
// A NAME is a job, as in "transpose", or one version, as in "transpose/naive".
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <list>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/stopwatch.h"
#include "job.h"
#include "runtime/device_buffer.h"

namespace prediction {
namespace {

std::map<std::string, void (*)(Job&)>& allJobs() {
    static std::map<std::string, void (*)(Job&)> jobs;
    return jobs;
}

struct Request {
    bool isTimed = false;
    std::set<std::string> names;

    [[nodiscard]] bool wantsVersion(const std::string& job, const std::string& version) const {
        return names.empty() || names.count(job) != 0 || names.count(job + "/" + version) != 0;
    }

    [[nodiscard]] bool wantsJob(const std::string& job) const {
        return names.empty() || std::any_of(names.begin(), names.end(), [&job](const auto& name) {
                   return name.substr(0, name.find('/')) == job;
               });
    }
};

// Versions add in different orders, and some use doubles or approximate functions.
bool agree(const std::vector<float>& first, const std::vector<float>& second) {
    constexpr double kTolerance = 0.01;
    double difference = 0;
    double size = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        difference += std::abs(first[i] - second[i]);
        size += std::abs(first[i]);
    }
    return size > 0 && difference <= kTolerance * size;
}

class RunningJob final : public Job {
public:
    RunningJob(std::string name, const Request& request, std::vector<char>& host)
        : name_(std::move(name)), request_(request), host_(host) {}

private:
    void* hostSpace(std::size_t bytes) override {
        host_.resize(std::max(bytes, host_.size()));
        return host_.data();
    }

    void* upload(std::size_t bytes) override {
        return buffers_.emplace_back(host_.data(), bytes).data();
    }

    void* zeros(std::size_t bytes) override {
        void* buffer = buffers_.emplace_back(bytes).data();
        CUDA_CHECK(cudaMemset(buffer, 0, bytes));
        return buffer;
    }

    void* makeResult(std::size_t count, bool isFloat) override {
        resultCount_ = count;
        isResultFloat_ = isFloat;
        return result_ = zeros(count * sizeof(float));
    }

    void run(const char* version, const void* kernel, const Shape& shape,
             void** arguments) override {
        if (!request_.wantsVersion(name_, version)) {
            return;
        }
        const auto launch = [&] {
            CUDA_CHECK(cudaLaunchKernel(kernel, shape.grid, shape.block, arguments,
                                        shape.sharedBytes, nullptr));
        };
        if (result_ != nullptr) {
            CUDA_CHECK(cudaMemset(result_, 0, resultCount_ * sizeof(float)));
        }
        launch();
        CUDA_CHECK(cudaDeviceSynchronize());
        std::printf("%s/%s", name_.c_str(), version);
        if (request_.isTimed) {
            const bool isRight = result_ == nullptr || agreesWithFirstVersion();
            const double milliseconds = course::timeOnDevice(launch, false).median;
            std::printf(" %.2f%s", 1000 * milliseconds, isRight ? "" : " disagrees");
        }
        std::puts("");
        std::fflush(stdout);
    }

    bool agreesWithFirstVersion() {
        std::vector<float> values(resultCount_);
        const std::size_t bytes = resultCount_ * sizeof(float);
        CUDA_CHECK(cudaMemcpy(values.data(), result_, bytes, cudaMemcpyDeviceToHost));
        if (firstResult_.empty()) {
            firstResult_ = values;
        }
        return isResultFloat_ ? agree(firstResult_, values)
                              : std::memcmp(static_cast<const void*>(firstResult_.data()),
                                            static_cast<const void*>(values.data()), bytes) == 0;
    }

    std::string name_;
    const Request& request_;
    std::vector<char>& host_;
    std::list<course::DeviceBuffer<char>> buffers_;
    void* result_ = nullptr;
    std::size_t resultCount_ = 0;
    bool isResultFloat_ = false;
    std::vector<float> firstResult_;
};

}  // namespace

bool addJob(const char* name, void (*describe)(Job&)) {
    return allJobs().emplace(name, describe).second;
}

}  // namespace prediction

int main(int argc, char** argv) {
    prediction::Request request{false, {argv + 1, argv + argc}};
    request.isTimed = request.names.erase("--time") != 0;
    const bool isListing = request.names.erase("--list") != 0;
    std::vector<char> host;
    for (const auto& [name, describe] : prediction::allJobs()) {
        if (isListing) {
            std::puts(name.c_str());
        } else if (request.wantsJob(name)) {
            prediction::RunningJob job(name, request, host);
            describe(job);
        }
    }
}
