#include "sim/trace/trace_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "sim/report/channel.h"

namespace sim {
namespace {

constexpr unsigned kMaxLogs = 6;  // and as many again for launches with a finding
constexpr std::uint64_t kMaxNamedLaunches = 100'000;

[[noreturn]] void giveUpTracing(const std::string& what) {
    std::fprintf(stderr, "Could not write the trace %s: %s. Set %s to a new file's name.\n",
                 what.c_str(), std::strerror(errno), channel::kTraceVariable);
    std::_Exit(2);
}

}  // namespace

TraceFile::TraceFile() {
    const char* path = std::getenv(channel::kTraceVariable);
    if (path == nullptr || *path == '\0') {
        return;
    }
    // A sandbox can only be given a file that exists, so an empty one will do.
    struct stat status{};
    const bool isEmpty = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
    file_ = std::fopen(path, isEmpty ? "we" : "wxe");
    if (file_ == nullptr) {
        giveUpTracing(path);
    }
    unsetenv(channel::kTraceVariable);  // It is not for any program that this one starts.
}

void TraceFile::write(const JsonObject& record) {
    if (std::fputs((record.str() + "\n").c_str(), file_) < 0 || std::fflush(file_) != 0) {
        giveUpTracing("file");
    }
}

void TraceFile::add(const Profile& profile, LaunchLog& log, bool hasNewFinding) {
    ++launches_;
    const bool isFirst = kernels_.insert(profile.name()).second;
    JsonObject record;
    if ((isFirst && logs_ < kMaxLogs) || (hasNewFinding && logs_ < 2 * kMaxLogs)) {
        ++logs_;
        record = channel::toJson(profile);
        log.write(record);
    } else if (launches_ <= kMaxNamedLaunches) {
        record.text("kernel", profile.kernel).text("instance", profile.name());
    } else {
        return;
    }
    write(record.number("launch", launches_));
}

void TraceFile::add(const Finding& finding) {
    if (!finding.race || !races_.emplace(finding.severity, finding.where).second) {
        return;
    }
    std::vector<std::string> sides;
    for (const RaceSide& side : finding.race->sides) {
        JsonObject object = placed(side.where);
        object.text("who", side.who).text("does", side.verb);
        if (side.thread) {
            object.number("block", side.block).number("thread", *side.thread);
        }
        sides.push_back(object.str());
    }
    write(JsonObject()
              .text("race", finding.race->reach)
              .text("severity", nameOf(finding.severity))
              .number("in_launch", finding.kernel.empty() ? 0 : launches_ + 1)
              .text("memory", finding.memory)
              .text("place", finding.race->place)
              .number("offset", finding.race->offset)
              .array("sides", sides));
}

void TraceFile::restart() {
    if (!isOn()) {
        return;
    }
    if (std::fseek(file_, 0, SEEK_SET) != 0 || ftruncate(fileno(file_), 0) != 0) {
        giveUpTracing("file");
    }
    launches_ = logs_ = 0;
    kernels_.clear();
    races_.clear();
}

}  // namespace sim
