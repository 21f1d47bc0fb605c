// The program behind `make bench`, linked with one lab's bench.cpp.
#include <cstdio>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "bench/benchmark.h"
#include "bench/measurement.h"
#include "bench/report.h"
#include "runtime/exit_status.h"

namespace {

// Returns whether all but the student's file gave right results.
bool runBenchmark(const std::string& jsonPath, const std::string& libraryFolder,
                  const std::string& studentFile, const std::vector<std::string>& solutionFiles) {
    const course::Hardware hardware = course::describeHardware();
    const course::Benchmark benchmark = course::makeBenchmark();
    course::printHeading(benchmark, hardware);

    std::vector<course::Entry> entries = {course::measurePeer(benchmark)};
    course::printRow(entries.front(), entries.front());
    if (entries.front().measurements.empty()) {
        return false;
    }
    const auto add = [&](const std::string& name, const std::string& file) {
        const std::string library = libraryFolder + "/" + file + ".so";
        entries.push_back(course::measureSubmission(benchmark, name, file, library));
        course::printRow(entries.back(), entries.front());
        return !entries.back().measurements.empty();
    };

    bool allRight = true;
    for (const std::string& file : solutionFiles) {
        const bool isReference = &file == &solutionFiles.front();
        const std::string stem = std::filesystem::path(file).stem();
        allRight = add(isReference ? "reference" : stem, file) && allRight;
    }
    // Last, because after a kernel's stray access every CUDA call fails.
    add("yours", studentFile);

    course::writeJson(jsonPath, benchmark, hardware, entries);
    return allRight;
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 4) {
        std::fprintf(stderr, "Usage: %s JSON LIBRARY_FOLDER STUDENT.cu REFERENCE.cu [RUNG.cu...]\n",
                     argv[0]);
        return course::kExitRefused;
    }
    try {
        const bool allRight = runBenchmark(arguments[0], arguments[1], arguments[2],
                                           {arguments.begin() + 3, arguments.end()});
        return allRight ? course::kExitPassed : course::kExitFailed;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "The benchmark could not run. %s\n", error.what());
        return course::kExitRefused;
    }
}
