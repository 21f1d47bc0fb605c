#include "grader/warden/census.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <system_error>

#include "io/descriptor.h"

// A census is taken a hundred times a second beside every case, so it makes few system calls, and
// uses no streams.
namespace grader {
namespace {

// The fields of a `stat` file, numbered as in proc(5). They are all 0 once the process is gone.
class Stat {
public:
    enum Field : std::uint8_t {
        kParent = 4,
        kUserTime = 14,
        kSystemTime = 15,
        kChildrenUserTime = 16,
        kChildrenSystemTime = 17,
        kThreads = 20,
        kResidentPages = 24,
    };

    explicit Stat(const std::string& folder) {
        const course::Descriptor file(open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
        std::array<char, 1024> line{};
        const bool isThere = read(file.get(), line.data(), line.size() - 1) > 0;
        // The line is "pid (name) state parent ...", and the name may hold anything.
        char* at = isThere ? std::strrchr(line.data(), ')') : nullptr;
        if (at == nullptr) {
            return;
        }
        wantsCpu_ = at[2] == 'R';
        at += std::strlen(") R");
        for (std::size_t field = kParent; field < fields_.size(); ++field) {
            fields_[field] = std::strtoull(at, &at, 10);
        }
    }

    std::uint64_t operator[](Field field) const { return fields_[field]; }
    [[nodiscard]] bool wantsCpu() const { return wantsCpu_; }

private:
    std::array<std::uint64_t, kResidentPages + 1> fields_{};
    bool wantsCpu_ = false;
};

// Visits the processes or the threads that the folder lists, for as long as `visit` returns true.
// Returns whether the folder could be listed.
template <typename Visit>
bool forEachNumberIn(const std::string& folder, const Visit& visit) {
    DIR* listing = opendir(folder.c_str());
    if (listing == nullptr) {
        return false;
    }
    while (const dirent* entry = readdir(listing)) {
        const std::uint64_t number = std::strtoull(entry->d_name, nullptr, 10);
        if (number != 0 && !visit(number, folder + "/" + entry->d_name)) {
            break;
        }
    }
    closedir(listing);
    return true;
}

bool hasThreadThatWantsCpu(const std::string& process) {
    bool wantsCpu = false;
    forEachNumberIn(process + "/task", [&](std::uint64_t, const std::string& thread) {
        wantsCpu = Stat(thread).wantsCpu();
        return !wantsCpu;
    });
    return wantsCpu;
}

double secondsOfEndedChildren() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

}  // namespace

Census takeCensus(std::uint64_t maxThreads) {
    Census census;
    census.cpuSeconds = secondsOfEndedChildren();
    // A sandbox's first process sees only its own. Elsewhere, /proc lists parents before their
    // children until the numbers wrap round.
    const auto self = static_cast<std::uint64_t>(getpid());
    std::set<std::uint64_t> family{self};
    std::uint64_t ticks = 0;
    const auto count = [&](std::uint64_t number, const std::string& process) {
        if (number == self) {
            return true;
        }
        const Stat stat(process);
        if (self != 1 && family.count(stat[Stat::kParent]) == 0) {
            return true;
        }
        family.insert(number);
        census.threads += stat[Stat::kThreads];
        census.residentBytes += stat[Stat::kResidentPages] * sysconf(_SC_PAGESIZE);
        ticks += stat[Stat::kUserTime] + stat[Stat::kSystemTime] + stat[Stat::kChildrenUserTime] +
                 stat[Stat::kChildrenSystemTime];
        if (census.threads > maxThreads) {
            return false;
        }
        census.wantsCpu = census.wantsCpu || stat.wantsCpu() ||
                          (stat[Stat::kThreads] > 1 && hasThreadThatWantsCpu(process));
        return true;
    };
    // An empty census would let a submission pass every limit.
    if (!forEachNumberIn("/proc", count)) {
        throw std::system_error(errno, std::generic_category(), "Could not list /proc");
    }
    census.cpuSeconds += static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
    return census;
}

}  // namespace grader
