#include "grader/run/calling.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <list>

#include "grader/finding.h"
#include "grader/runner/printing.h"
#include "io/descriptor.h"
#include "sim/report/channel.h"

namespace grader {
namespace {

// Enough for one thread to do the whole of a case by itself, in a clumsy way.
constexpr std::uint64_t kBaseInstructions = 2'000'000;
constexpr std::uint64_t kInstructionsATerm = 200;
// Far more than any debugging prints, and what a printf in an endless loop reaches in a second.
constexpr std::uint64_t kBasePrintedBytes = 64U << 20;
constexpr std::uint64_t kPrintedBytesATerm = 1000;
// Lab 2 launched once a vector needs most of this, on the simulator.
constexpr double kTermsPerBaseTime = 200'000;

std::uint64_t stepsOf(const Problem& problem) {
    return problem.lab.work(problem.sizes) * problem.lab.passes;
}

// The warp instructions after which a case is stopped if the submission fails anyway: a few
// seconds' worth, and enough for a warp to each term, or for a block of 256 threads to each of many
// sums.
std::uint64_t allowanceFor(const Problem& problem) {
    constexpr std::uint64_t kAnyCase = 4'000'000;
    constexpr std::uint64_t kATerm = 4;
    constexpr std::uint64_t kASum = 1000;
    constexpr std::uint64_t kMostSums = 70'000;
    const std::uint64_t sums =
        problem.lab.terms && problem.lab.terms(problem.sizes) > 1 ? problem.gold.size() : 0;
    return kAnyCase + kATerm * stepsOf(problem) + (sums <= kMostSums ? kASum * sums : 0);
}

// It lives in memory, so nothing is left to clear up.
class CallFile {
public:
    // `entry` has the last bytes of each buffer.
    CallFile(const Spec& lab, const Case& of, const Arrays& entry, const Session& session,
             bool isPredicted)
        : file_(memfd_create("call", MFD_CLOEXEC)) {
        const Reply none{};
        const Request::Header header{static_cast<std::uint32_t>(of.sizes.size()),
                                     static_cast<std::uint32_t>(entry.size()),
                                     of.function,
                                     of.call == Call::kHost || lab.api == Api::kOpenCl,
                                     of.call == Call::kInPlace,
                                     session.participants,
                                     session.device == Device::kGpu && session.under.empty(),
                                     isPredicted};
        append(&none, sizeof none);
        append(&header, sizeof header);
        append(of.sizes.data(), of.sizes.size() * sizeof(int));
        for (std::size_t i = 0; i < entry.size(); ++i) {
            const Buffer& buffer = lab.buffers[i];
            Request::Buffer record{{},
                                   buffer.bytes(of.sizes),
                                   entry[i].bytes(),
                                   static_cast<std::uint32_t>(buffer.type.bytes()),
                                   buffer.isInput(),
                                   buffer.isOutput(),
                                   buffer.isPinned};
            buffer.name.copy(record.name.data(), record.name.size() - 1);
            append(&record, sizeof record);
        }
        contentsStart_ = lseek(descriptor(), 0, SEEK_CUR);
        for (const Array& contents : entry) {
            append("", 1);
            append(contents.data(), contents.bytes());
            lengths_.push_back(isPredicted ? 0 : contents.bytes());
        }
    }

    [[nodiscard]] int descriptor() const { return file_.get(); }
    [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor()); }

    // Nothing in the file is trusted: the lengths are the grader's own.
    [[nodiscard]] Answer answer() const {
        off_t offset = 0;
        bool isWhole = true;
        const auto take = [&](void* into, std::size_t bytes) {
            isWhole = pread(descriptor(), into, bytes, offset) == ssize_t(bytes) && isWhole;
            offset += static_cast<off_t>(bytes);
        };
        Answer answer;
        take(&answer.reply, sizeof answer.reply);
        offset = contentsStart_;
        for (const std::size_t length : lengths_) {
            char isGuardDamaged = 0;
            take(&isGuardDamaged, 1);
            answer.isGuardDamaged.push_back(isGuardDamaged != 0);
            take(answer.buffers.emplace_back(length).data(), length);
        }
        answer.reply.text.back() = '\0';
        if (!isWhole || answer.reply.state > Reply::kNoRoom) {
            answer.reply = {};
        }
        return answer;
    }

private:
    void append(const void* bytes, std::size_t size) const {
        if (write(descriptor(), bytes, size) != static_cast<ssize_t>(size)) {
            throw Refusal(fmt::format("Could not store a case: {}.", std::strerror(errno)));
        }
    }

    course::Descriptor file_;
    off_t contentsStart_ = 0;
    std::vector<std::size_t> lengths_;
};

std::list<CallFile> callFilesFor(const Session& session, const std::vector<Problem>& problems) {
    std::list<CallFile> files;
    for (const Problem& problem : problems) {
        files.emplace_back(problem.lab, problem.of, problem.entry, session, false);
    }
    return files;
}

std::string libraryPathOf(const Session& session) {
    const char* others = std::getenv("LD_LIBRARY_PATH");
    return session.simulator.string() +
           (others != nullptr && *others != '\0' ? ":" + std::string(others) : "");
}

Access accessOf(const Session& session) {
    Access access{false, {session.runner}};
    // The build leaves the kernels' registers there, for the simulator to read.
    if (const std::string logs = session.runner + ".ptxas"; std::filesystem::exists(logs)) {
        access.readable.push_back(logs);
    }
    return access;
}

}  // namespace

Calls callSubmission(const Session& session, const std::vector<Problem>& problems) {
    const std::list<CallFile> files = callFilesFor(session, problems);
    ChildOptions options{session.under};
    options.command.push_back(session.runner);
    for (const CallFile& file : files) {
        options.command.push_back(file.path());
        options.descriptors.push_back(file.descriptor());
    }
    std::uint64_t work = 0;
    for (const Problem& problem : problems) {
        work += stepsOf(problem);
    }
    options.seconds = session.seconds * (1 + static_cast<double>(work) / kTermsPerBaseTime);
    options.isUnwanted = session.isUnwanted;
    options.mostPrintedBytes = kBasePrintedBytes + kPrintedBytesATerm * work;
    options.hasChannel = sendsReport(problems.at(0).lab, session.device);
    options.environment = {{sim::channel::kSummaryVariable, "1"}, {kOutputIsCutVariable, "1"}};
    if (session.device == Device::kSimulator) {
        options.environment.insert(
            {{"LD_LIBRARY_PATH", libraryPathOf(session)},
             {sim::channel::kTraceVariable, session.trace},
             {sim::channel::kExperimentVariable, session.experiment},
             {sim::channel::kAllowanceVariable,
              session.hasAllowance ? std::to_string(allowanceFor(problems.back())) : ""},
             {sim::channel::kGpuVariable, ""},
             {"LAB_SIM_CAPABILITY", ""},
             {"LAB_SIM_THREADS", "1"},  // Cases run side by side instead.
             {"LAB_SIM_BUDGET", std::to_string(kBaseInstructions + kInstructionsATerm * work)}});
    }

    Access access = accessOf(session);
    if (!session.log.empty()) {
        access.writable = {session.log};
    }
    // PoCL would take seconds to build the kernel anew for each case. Hidden cases have a cache of
    // their own, so that nothing of them can be carried into a case whose output is shown.
    if (problems[0].lab.api == Api::kOpenCl) {
        access.cache = session.runner + (problems[0].of.hiddenNumber != 0 ? ".hidden" : ".cache");
    }
    Calls run{{}, runConfined(session.sandbox, access, options)};
    for (const CallFile& file : files) {
        run.answers.push_back(file.answer());
    }
    return run;
}

Calls callForPrediction(const Session& session, const Spec& lab, const Case& of,
                        const Arrays& inputs, const std::string& gpu) {
    Arrays entry;
    auto input = inputs.begin();
    for (const Buffer& buffer : lab.buffers) {
        entry.push_back(buffer.isInput() && input != inputs.end() ? *input++ : Array(Bytes{}));
    }
    const CallFile file(lab, of, entry, session, true);
    const ChildOptions options{{session.runner, file.path()},
                               {{"LD_LIBRARY_PATH", libraryPathOf(session)},
                                {sim::channel::kSummaryVariable, "1"},
                                {sim::channel::kGpuVariable, gpu},
                                {sim::channel::kSampleVariable, "1"},
                                {sim::channel::kUncheckedVariable, "1"},
                                {sim::channel::kTraceVariable, ""},
                                {"LAB_SIM_CAPABILITY", ""},
                                {"LAB_SIM_THREADS", "1"},
                                {"LAB_SIM_BUDGET", ""}},
                               {file.descriptor()},
                               session.seconds,
                               true};
    const Child child = runConfined(session.sandbox, accessOf(session), options);
    return {{file.answer()}, child};
}

void callUnder(const Session& session, const std::vector<Problem>& problems) {
    const std::string& command = session.under.at(0);
    const std::list<CallFile> files = callFilesFor(session, problems);
    setenv("LAB_RUNNER", session.runner.c_str(), 1);
    std::string line = command + " \"$LAB_RUNNER\"";
    for (const CallFile& file : files) {
        fcntl(file.descriptor(), F_SETFD, 0);
        line += " " + file.path();
    }
    if (session.device == Device::kSimulator) {
        setenv("LD_LIBRARY_PATH", libraryPathOf(session).c_str(), 1);
    }
    std::fflush(stdout);
    if (std::system(line.c_str()) != 0) {  // NOLINT(bugprone-command-processor): the user's own
        throw Refusal(fmt::format("{} ended with an error.", command));
    }
}

std::vector<Problem> problemsOf(const Spec& lab, const Case& of, std::uint64_t seed) {
    std::vector<Problem> problems;
    if (of.call == Call::kAgain) {
        Case smallest = of;
        const std::vector<Size>& sizes = lab.specOf(of).sizes;
        std::transform(sizes.begin(), sizes.end(), smallest.sizes.begin(),
                       [](const Size& size) { return size.least; });
        problems.emplace_back(lab, smallest, seed);
        problems.emplace_back(lab, of, seed, 1);
    }
    problems.emplace_back(lab, of, seed);
    return problems;
}

}  // namespace grader
