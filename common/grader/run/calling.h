// Has the runner call the submission, and collects what became of each call.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "grader/describe/problem.h"
#include "grader/finding.h"
#include "grader/run/child.h"
#include "grader/run/sandbox.h"
#include "grader/runner/call_file.h"

namespace grader {

enum class Device : std::uint8_t { kSimulator, kGpu, kCpu };  // The last is OpenCL's.

// Whether the simulator, or the watch on OpenCL's calls, is in the runner.
inline bool sendsReport(const Spec& lab, Device device) {
    return device == Device::kSimulator || lab.api == Api::kOpenCl;
}

struct Session {
    std::string runner;
    Device device = Device::kSimulator;
    std::filesystem::path simulator;  // its folder
    double seconds = 0;               // for the smallest case
    const Sandbox* sandbox = nullptr;
    std::string log{};                 // the one file that a sandbox lets `under` write
    std::vector<std::string> under{};  // a tool that starts the runner
    opencl::Participants participants = opencl::Participants::kAll;
    std::string experiment{};   // of the simulator's
    bool hasAllowance = false;  // The simulator gives up on a case that is far too slow.
    std::string trace{};        // a new file, for the simulator's trace
    std::function<bool()> isUnwanted = [] { return false; };
};

struct Answer {
    Reply reply{};
    std::vector<Bytes> buffers;  // as the call left them
    std::vector<bool> isGuardDamaged;
};

struct Calls {
    std::vector<Answer> answers;  // one for each problem
    Child child;
};

// All the calls are made in one process.
Calls callSubmission(const Session& session, const std::vector<Problem>& problems);

// One call on the simulator, sampled and unchecked, for its time on that GPU. With no `inputs`,
// they hold one value throughout. No buffer comes back.
Calls callForPrediction(const Session& session, const Spec& lab, const Case& of,
                        const Arrays& inputs, const std::string& gpu);

// Like callSubmission, at the user's terminal, with no limits, and session.under read as a shell
// command.
void callUnder(const Session& session, const std::vector<Problem>& problems);

// The calls that make up a case. The last is the one that is judged.
std::vector<Problem> problemsOf(const Spec& lab, const Case& of, std::uint64_t seed);

}  // namespace grader
