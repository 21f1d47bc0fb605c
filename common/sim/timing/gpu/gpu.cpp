// Reads a GPU's file, whose lines are `key = value`, with comments after a #. A line `like = h100`
// takes every figure that the file lacks from that other one.
#include "sim/timing/gpu/gpu.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>

#include "sim/report/text.h"

namespace sim::timing {
namespace {

namespace fs = std::filesystem;

struct Figure {
    const char* key;
    double Gpu::* field;
};

constexpr Figure kFigures[] = {
    {"capability", &Gpu::capability},
    {"sms", &Gpu::sms},
    {"clock_megahertz", &Gpu::clockMegahertz},
    {"threads_per_sm", &Gpu::threadsPerSm},
    {"blocks_per_sm", &Gpu::blocksPerSm},
    {"registers_per_sm", &Gpu::registersPerSm},
    {"shared_bytes_per_sm", &Gpu::sharedBytesPerSm},
    {"reserved_shared_bytes", &Gpu::reservedSharedBytes},
    {"l1_bytes", &Gpu::l1Bytes},
    {"l2_bytes", &Gpu::l2Bytes},
    {"dram_peak_gigabytes", &Gpu::dramPeakGigabytes},
    {"fp32_lanes", &Gpu::fp32Lanes},
    {"fp64_lanes", &Gpu::fp64Lanes},
    {"half_lanes", &Gpu::halfLanes},
    {"integer_lanes", &Gpu::integerLanes},
    {"multiply_lanes", &Gpu::multiplyLanes},
    {"wide_multiply_lanes", &Gpu::wideMultiplyLanes},
    {"special_lanes", &Gpu::specialLanes},
    {"int_to_float_lanes", &Gpu::intToFloatLanes},
    {"convert_double_lanes", &Gpu::convertDoubleLanes},
    {"tensor_flops", &Gpu::tensorFlops},
    {"warpgroup_flops", &Gpu::warpgroupFlops},
    {"two_busy_units", &Gpu::twoBusyUnits},
    {"arithmetic_latency", &Gpu::arithmeticLatency},
    {"fp64_latency", &Gpu::fp64Latency},
    {"special_latency", &Gpu::specialLatency},
    {"tensor_latency", &Gpu::tensorLatency},
    {"branch_latency", &Gpu::branchLatency},
    {"barrier_latency", &Gpu::barrierLatency},
    {"barrier_per_warp", &Gpu::barrierPerWarp},
    {"fence_latency", &Gpu::fenceLatency},
    {"shared_latency", &Gpu::sharedLatency},
    {"shared_swap_latency", &Gpu::sharedSwapLatency},
    {"shared_swap_cycles", &Gpu::sharedSwapCycles},
    {"shared_swap_retries", &Gpu::sharedSwapRetries},
    {"constant_cycles", &Gpu::constantCycles},
    {"match_cycles", &Gpu::matchCycles},
    {"l1_latency", &Gpu::l1Latency},
    {"l1_lines_per_cycle", &Gpu::l1LinesPerCycle},
    {"l1_scattered_lines_per_cycle", &Gpu::l1ScatteredLinesPerCycle},
    {"port_read_sector", &Gpu::portReadSector},
    {"port_write_sector", &Gpu::portWriteSector},
    {"port_line", &Gpu::portLine},
    {"l2_latency", &Gpu::l2Latency},
    {"l2_copies", &Gpu::l2Copies},
    {"l2_read_sector", &Gpu::l2ReadSector},
    {"l2_read_line", &Gpu::l2ReadLine},
    {"l2_write_sector", &Gpu::l2WriteSector},
    {"l2_write_line", &Gpu::l2WriteLine},
    {"l2_fill_line", &Gpu::l2FillLine},
    {"l2_atomic_sector", &Gpu::l2AtomicSector},
    {"atomic_latency", &Gpu::atomicLatency},
    {"atomic_integer_cycles", &Gpu::atomicIntegerCycles},
    {"atomic_float_cycles", &Gpu::atomicFloatCycles},
    {"dram_latency", &Gpu::dramLatency},
    {"dram_latency_spread", &Gpu::dramLatencySpread},
    {"dram_queueing", &Gpu::dramQueueing},
    {"dram_efficiency", &Gpu::dramEfficiency},
    {"dram_lone_read_bytes", &Gpu::dramLoneReadBytes},
    {"dram_lone_write_bytes", &Gpu::dramLoneWriteBytes},
    {"block_interval", &Gpu::blockInterval},
    {"block_turnaround", &Gpu::blockTurnaround},
    {"block_turnaround_per_warp", &Gpu::blockTurnaroundPerWarp},
    {"event_microseconds", &Gpu::eventMicroseconds},
    {"launch_microseconds", &Gpu::launchMicroseconds},
    {"memset_microseconds", &Gpu::memsetMicroseconds},
    {"copy_microseconds", &Gpu::copyMicroseconds},
    {"host_call_microseconds", &Gpu::hostCallMicroseconds},
    {"host_wait_microseconds", &Gpu::hostWaitMicroseconds},
    {"to_device_gigabytes", &Gpu::toDeviceGigabytes},
    {"to_host_gigabytes", &Gpu::toHostGigabytes},
    {"both_ways_gigabytes", &Gpu::bothWaysGigabytes},
    {"pageable_to_device_gigabytes", &Gpu::pageableToDeviceGigabytes},
    {"pageable_to_host_gigabytes", &Gpu::pageableToHostGigabytes},
    {"copy_engines", &Gpu::copyEngines},
};

struct Setting {
    std::string value;
    std::string place;  // "h100.ini:12"
};
using Settings = std::map<std::string, Setting>;

std::string trimmed(const std::string& text) {
    constexpr const char* kBlanks = " \t\r";
    const std::size_t first = text.find_first_not_of(kBlanks);
    return first == std::string::npos
               ? ""
               : text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

fs::path findFile(const std::string& choice, const fs::path& folder) {
    std::error_code ignored;
    std::string id = choice;
    std::transform(id.begin(), id.end(), id.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });
    const bool isPath = isPathOfGpuFile(choice);
    fs::path file = isPath ? fs::path(choice) : folder / (id + ".ini");
    if (fs::is_regular_file(file, ignored)) {
        return file;
    }
    std::set<std::string> ids;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.path().extension() == ".ini") {
            ids.insert(entry.path().stem());
        }
    }
    std::string known;
    for (const std::string& each : ids) {
        known += each + ", ";
    }
    throw std::runtime_error(concat("There is no GPU ", isPath ? "file " : "called ", "\"", choice,
                                    "\" to predict for. Try ", known,
                                    "or the path of a file from make calibrate."));
}

bool isKey(const std::string& key) {
    return key == "name" || key == "measured" || key == "like" ||
           std::any_of(std::begin(kFigures), std::end(kFigures),
                       [&key](const Figure& figure) { return key == figure.key; });
}

Settings readSettings(const fs::path& file) {
    constexpr std::uintmax_t kMostBytes = 1 << 20;
    constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
    std::ifstream bytes(file);
    if (!bytes || fs::file_size(file) > kMostBytes) {
        throw std::runtime_error(concat(file.string(), " cannot be read as a GPU's file."));
    }
    std::string text(std::istreambuf_iterator<char>(bytes), {});
    if (text.find('\n') == std::string::npos) {
        std::replace(text.begin(), text.end(), '\r', '\n');
    }
    std::istringstream lines(text);
    Settings settings;
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        const std::string place = concat(file.string(), ":", ++number);
        line.erase(0, line.rfind(kByteOrderMark, 0) == 0 ? kByteOrderMark.size() : 0);
        line = trimmed(line.substr(0, line.find('#')));
        if (line.empty() || line == "[gpu]") {
            continue;
        }
        const std::size_t equals = line.find('=');
        const std::string key = trimmed(line.substr(0, equals));
        if (equals == std::string::npos || !isKey(key)) {
            throw std::runtime_error(concat(place, " is no line of a GPU's file. Write it as ",
                                            "key = value, with a key that h100.ini has."));
        }
        if (!settings.try_emplace(key, Setting{trimmed(line.substr(equals + 1)), place}).second) {
            throw std::runtime_error(concat(place, " gives ", key, " again. Keep one of the two."));
        }
    }
    return settings;
}

// The limits keep the model's tables and loops to a sane size.
double numberIn(const Setting& setting, const Figure& figure) {
    const double Gpu::* field = figure.field;
    const auto isAmong = [field](std::initializer_list<double Gpu::*> fields) {
        return std::find(fields.begin(), fields.end(), field) != fields.end();
    };
    const bool isCount =
        isAmong({&Gpu::sms, &Gpu::blocksPerSm, &Gpu::threadsPerSm, &Gpu::l2Copies});
    const bool isShare = field == &Gpu::dramEfficiency;
    const bool mayBeZero =
        isAmong({&Gpu::reservedSharedBytes, &Gpu::dramLatencySpread, &Gpu::dramQueueing,
                 &Gpu::l2FillLine, &Gpu::blockTurnaroundPerWarp});
    const std::int64_t most = isShare                  ? 1
                              : isCount                ? 8192
                              : field == &Gpu::l2Bytes ? 1 << 30
                                                       : 1 << 22;
    std::istringstream digits(setting.value);
    digits.imbue(std::locale::classic());
    double value = 0;
    if (!(digits >> value) || !digits.eof() || value > static_cast<double>(most) ||
        value < (isCount     ? 1
                 : mayBeZero ? 0
                             : 0.001)) {
        throw std::runtime_error(concat(setting.place, " gives \"", setting.value, "\" for ",
                                        figure.key, ". Give a positive number of at most ", most,
                                        ", with no unit."));
    }
    return value;
}

}  // namespace

bool isPathOfGpuFile(const std::string& choice) {
    return fs::path(choice).has_parent_path() || fs::path(choice).extension() == ".ini";
}

Gpu loadGpu(const std::string& choice, const fs::path& folder) {
    const fs::path file = findFile(choice, folder);
    Settings settings = readSettings(file);
    Gpu gpu;
    gpu.id = file.stem();
    gpu.name = settings.count("name") != 0 ? settings["name"].value : gpu.id;
    gpu.isMeasured = settings["measured"].value == "yes";
    for (std::set<fs::path> read; settings.count("like") != 0;) {
        const fs::path other = findFile(settings.extract("like").mapped().value, folder);
        if (read.insert(other).second) {
            settings.merge(readSettings(other));
        }
    }
    for (const Figure& figure : kFigures) {
        const auto setting = settings.find(figure.key);
        if (setting == settings.end()) {
            throw std::runtime_error(concat(file.string(), " lacks ", figure.key,
                                            ". Add it, or a line such as like = h100."));
        }
        gpu.*figure.field = numberIn(setting->second, figure);
    }
    return gpu;
}

}  // namespace sim::timing
