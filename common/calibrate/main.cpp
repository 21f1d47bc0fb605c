// calibrate FOLDER [NAME]: measures the GPU at hand, and writes its file there. It replaces only a
// file that describes the same kind of GPU, and keeps that beside the new one.
#include <cctype>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "calibrate/bench.h"

namespace calibrate {
namespace {

namespace fs = std::filesystem;

bool describes(const fs::path& file, const std::string& name) {
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        if (line == "name = " + name) {
            return true;
        }
    }
    return false;
}

// "rtx3060ti", for an NVIDIA GeForce RTX 3060 Ti that has no file yet.
std::string shortNameOf(const std::string& name, const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".ini" && describes(entry.path(), name)) {
            return entry.path().stem();
        }
    }
    std::string letters;
    std::istringstream words(name);
    for (std::string word; words >> word;) {
        for (const unsigned char letter : word) {
            if (word != "NVIDIA" && word != "GeForce" && word != "Tesla" && std::isalnum(letter)) {
                letters += static_cast<char>(std::tolower(letter));
            }
        }
    }
    return letters;
}

int attribute(cudaDeviceAttr which) {
    int value = 0;
    CUDA_CHECK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

void noteProperties(Bench& bench) {
    constexpr const char* kAsked = "from the driver";
    const cudaDeviceProp& device = bench.device;
    bench.heading("The device");
    bench.note("capability", 10 * device.major + device.minor, kAsked);
    bench.note("sms", device.multiProcessorCount, kAsked);
    bench.note("threads_per_sm", device.maxThreadsPerMultiProcessor, kAsked);
    bench.note("blocks_per_sm", device.maxBlocksPerMultiProcessor, kAsked);
    bench.note("registers_per_sm", device.regsPerMultiprocessor, kAsked);
    const auto shared = static_cast<double>(device.sharedMemPerMultiprocessor);
    bench.note("shared_bytes_per_sm", shared, kAsked);
    bench.note("reserved_shared_bytes", static_cast<double>(device.reservedSharedMemPerBlock),
               kAsked);
    bench.note("l1_bytes", shared + (device.major < 8 ? 32 : 28) * 1024,
               "shared memory and the rest of L1, as in the programming guide");
    bench.note("l2_bytes", device.l2CacheSize, kAsked);
    bench.note("copy_engines", device.asyncEngineCount, kAsked);
}

void run(const fs::path& folder, std::string shortName) {
    int devices = 0;
    cudaDeviceProp device{};
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0 ||
        cudaGetDeviceProperties(&device, 0) != cudaSuccess ||
        std::string(device.name) == "PTX simulator") {
        throw std::runtime_error("Calibrating needs an NVIDIA GPU, and none is in use here.");
    }
    shortName = shortName.empty() ? shortNameOf(device.name, folder) : shortName;
    const fs::path file = folder / (shortName + ".ini");
    if (fs::exists(file) && !describes(file, device.name)) {
        throw std::runtime_error(file.string() + " describes another GPU than this " + device.name +
                                 ". Give another name with GPU=.");
    }

    Bench bench;
    bench.dramPeakGigabytes =
        2e-6 * attribute(cudaDevAttrMemoryClockRate) * device.memoryBusWidth / 8;
    noteProperties(bench);
    for (const auto measure :
         {measureLaunches, measureArithmetic, measureOnChip, measureMemory, measureHostLink}) {
        measure(bench);
    }
    if (fs::exists(file)) {
        fs::copy_file(file, file.string() + ".old", fs::copy_options::overwrite_existing);
    }
    std::ofstream out(file);
    out << "# Written by make calibrate, with CUDA " << CUDART_VERSION / 1000 << "."
        << CUDART_VERSION % 1000 / 10
        << ". Figures are in cycles, unless their keys say otherwise.\n"
        << "[gpu]\nname = " << device.name << "\nmeasured = yes\n"
        << bench.file();
    if (!out.flush()) {
        throw std::runtime_error("Could not write " + file.string() + ".");
    }
    std::printf("Wrote %s. Predict with GPU=%s, or simrun --gpu %s\n", file.c_str(),
                shortName.c_str(), file.c_str());
}

}  // namespace
}  // namespace calibrate

int main(int argc, char** argv) try {
    if (argc < 2 || argc > 3) {
        throw std::runtime_error("Usage: calibrate FOLDER [NAME]");
    }
    calibrate::run(argv[1], argc > 2 ? argv[2] : "");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
