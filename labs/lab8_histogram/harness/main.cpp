// The ./lab8 program: counts seeded bytes, or those of any file, whose counts it then plots.
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "chart.h"
#include "io/whole_file.h"
#include "program/file_program.h"
#include "program/script.h"

namespace {

constexpr const char* kUsage =
    "Usage: ./lab8 [n]\n"
    "       ./lab8 FILE [PLOT] [--force]\n"
    "  n        seeded bytes to count (default 1048576)\n"
    "  FILE     any file of up to 512 MiB; its counts are plotted in the terminal\n"
    "  PLOT     a .png or .svg to plot them in as well\n"
    "  --force  replaces a PLOT that is already there";

// "png" for "counts.PNG".
std::string formatOf(const std::string& path) {
    std::string format = std::filesystem::path(path).extension().string().erase(0, 1);
    for (char& letter : format) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return format;
}

class HistogramProgram : public course::FileProgram {
public:
    using FileProgram::FileProgram;

private:
    Files nameFiles(const std::vector<std::string>& operands) override {
        Files files = inputAndOutput(operands);
        if (files.output && formatOf(*files.output) != "png" && formatOf(*files.output) != "svg") {
            throw course::UsageError(*files.output +
                                     " is to be the plot, so its name must end in .png or .svg.");
        }
        return files;
    }

    // Text has few values and none over 127, so all 256 get a run of their own.
    [[nodiscard]] std::vector<spec::Case> seededCases() const override {
        return {
            spec::casesOf("text", {sizes()})[0], {sizes()}, spec::casesOf("same", {sizes()})[0]};
    }

    bool runOnFiles(const Files& files) override {
        name_ = files.inputs[0];
        const std::string contents = course::readFile(name_);
        if (contents.empty()) {
            throw course::FileError(name_ + " is empty. Give a file of at least one byte.");
        }
        const int n = static_cast<int>(contents.size());
        std::printf("Bytes: %d, from %s\n", n, name_.c_str());
        const auto counts =
            solve({{n}}, {std::vector<std::uint8_t>(contents.begin(), contents.end())});
        if (counts) {
            counts_ = *counts;
            std::printf("\n%s\n", lab8::chartOf(counts_).c_str());
        }
        return counts.has_value();
    }

    std::string contentsOf(const std::string& output) override {
        std::string counts;
        for (const double count : counts_) {
            counts += std::to_string(std::llround(count)) + "\n";
        }
        return course::runScript({"labs/lab8_histogram/harness/plot_counts.py", "matplotlib"},
                                 {formatOf(output), name_}, counts, "cannot draw " + output);
    }

    std::string name_;
    spec::Values counts_;
};

}  // namespace

int main(int argc, char** argv) {
    return HistogramProgram({1 << 20}).main(argc, argv, kUsage);
}
