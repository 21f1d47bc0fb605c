#include "grader/run/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>

#include "grader/finding.h"
#include "grader/runner/printing.h"
#include "io/descriptor.h"
#include "sim/report/channel.h"

namespace grader {
namespace {

constexpr std::size_t kMaxChannelBytes = 16U << 20;
constexpr int kCouldNotStart = 127;

struct Pipe {
    explicit Pipe(std::array<int, 2> ends = open()) : reading(ends[0]), writing(ends[1]) {}

    static std::array<int, 2> open() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0 || fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0) {
            throw Refusal(fmt::format("Could not make a pipe: {}.", std::strerror(errno)));
        }
        return ends;
    }

    // What passes the limit is read all the same, so that the writer does not block. Returns the
    // bytes that were read.
    std::size_t drainInto(std::string& text, std::size_t limit) const {
        std::array<char, 1 << 16> chunk;
        const auto count = static_cast<std::size_t>(
            std::max<ssize_t>(read(reading.get(), chunk.data(), chunk.size()), 0));
        text.append(chunk.data(), std::min(count, limit - text.size()));
        // Waking for each line of a flood would cost as much as printing it, so some may gather.
        if (text.size() == limit && count > 0 && count < chunk.size() / 4) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        return count;
    }

    course::Descriptor reading;
    course::Descriptor writing;
};

std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    return pointers;
}

std::vector<std::string> environmentWith(std::map<std::string, std::string> variables) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const char* equals = std::strchr(*entry, '=')) {
            variables.emplace(std::string(*entry, equals - *entry), equals + 1);
        }
    }
    std::vector<std::string> entries;
    entries.reserve(variables.size());
    for (const auto& [name, value] : variables) {
        entries.push_back(fmt::format("{}={}", name, value));
    }
    return entries;
}

pid_t start(ChildOptions options, const Pipe& output, const Pipe& channel) {
    if (options.hasChannel) {
        options.environment[sim::channel::kVariable] = std::to_string(channel.writing.get());
        options.descriptors.push_back(channel.writing.get());
    }
    std::vector<std::string> environment = environmentWith(options.environment);
    const std::vector<char*> arguments = pointersTo(options.command);
    const std::vector<char*> variables = pointersTo(environment);
    const auto seconds = static_cast<rlim_t>(std::ceil(options.seconds));
    const rlimit cpu{seconds, seconds + 1};
    const rlimit noCore{0, 0};

    // fork would copy the tables of all our pages, gold included, for every case.
    const pid_t child = vfork();  // NOLINT(bugprone-unsafe-functions)
    if (child < 0) {
        throw Refusal(fmt::format("Could not start a process: {}.", std::strerror(errno)));
    }
    if (child > 0) {
        return child;
    }
    // The child shares our memory until its exec, so from here on there are only system calls.
    // After --user the grader's real user is still root, and that must not be passed on. The C
    // library's setresuid would also change our other threads.
    if (setpgid(0, 0) != 0 || syscall(SYS_setresuid, geteuid(), geteuid(), geteuid()) != 0) {
        _exit(kCouldNotStart);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CPU, &cpu);
    setrlimit(RLIMIT_CORE, &noCore);
    dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output.writing.get(), STDOUT_FILENO);
    dup2(output.writing.get(), STDERR_FILENO);
    for (const int descriptor : options.descriptors) {
        fcntl(descriptor, F_SETFD, 0);
    }
    execvpe(arguments[0], arguments.data(), variables.data());
    _exit(kCouldNotStart);
}

bool hasEnded(pid_t child) {
    siginfo_t info{};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

std::vector<pid_t> ownChildren() {
    std::vector<pid_t> children;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        // The line is "pid (name) state parent ...", and the name may hold anything.
        std::string line;
        std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
        const std::size_t name = line.rfind(") ");
        if (name != std::string::npos && std::strtol(&line[name + 3], nullptr, 10) == getpid()) {
            children.push_back(std::stoi(line));
        }
    }
    return children;
}

}  // namespace

Child runChild(const ChildOptions& options) {
    const Pipe output;
    const Pipe channel;
    const pid_t pid = start(options, output, channel);

    Child child;
    std::uint64_t printedBytes = 0;
    const auto drain = [&] {
        printedBytes += output.drainInto(child.output, kKeptOutputBytes);
        channel.drainInto(child.channel, kMaxChannelBytes);
    };
    const auto began = std::chrono::steady_clock::now();
    const std::chrono::duration<double> patience(3 * options.seconds);
    // The child's end wakes us too. Before Linux 5.3 it cannot, and we look more often.
    const course::Descriptor end(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)));
    const int milliseconds = end.get() < 0 ? 2 : 50;
    std::array<pollfd, 3> events{{{output.reading.get(), POLLIN, 0},
                                  {channel.reading.get(), POLLIN, 0},
                                  {end.get(), POLLIN, 0}}};
    while (!hasEnded(pid) && !child.timedOut && !options.isUnwanted()) {
        poll(events.data(), events.size(), milliseconds);
        drain();
        child.hasFlooded = printedBytes > options.mostPrintedBytes;
        child.timedOut = child.hasFlooded || std::chrono::steady_clock::now() - began > patience;
    }
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    rusage usage{};
    wait4(pid, &child.status, 0, &usage);
    drain();
    const auto spent = static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
    child.timedOut = child.timedOut || spent >= options.seconds ||
                     (WIFSIGNALED(child.status) && WTERMSIG(child.status) == SIGXCPU);
    return child;
}

Reaper::Reaper() {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Reaper::~Reaper() {
    while (waitpid(-1, nullptr, WNOHANG) >= 0) {
        for (const pid_t child : ownChildren()) {
            kill(child, SIGKILL);
        }
    }
}

}  // namespace grader
