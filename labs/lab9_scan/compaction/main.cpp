// `make compact`: runs compact.cu on the chosen scan, and checks it against std::copy_if.
#include <algorithm>
#include <cstdio>
#include <iterator>
#include <random>

#include "compact.h"
#include "runtime/cuda_error.h"
#include "runtime/device_buffer.h"
#include "runtime/lab_program.h"

namespace {

void printFirst(const char* name, const std::vector<unsigned>& values) {
    constexpr std::size_t kShown = 16;
    std::printf("%-5s", name);
    for (std::size_t i = 0; i < std::min(values.size(), kShown); ++i) {
        std::printf(" %u", values[i]);
    }
    std::puts(values.size() > kShown ? " ..." : "");
}

class CompactionProgram : public course::LabProgram {
public:
    void readArguments(const course::Arguments& arguments) override {
        const std::vector<std::string>& operands = arguments.operands;
        if (operands.size() > 2) {
            throw course::UsageError("Too many arguments.");
        }
        n_ = operands.empty() ? n_ : course::parseSize(operands[0], "n");
        divisor_ = operands.size() < 2 ? divisor_ : course::parseSize(operands[1], "divisor");
    }

    bool run() override {
        std::mt19937 random(1);
        std::vector<unsigned> numbers(n_);
        std::generate(numbers.begin(), numbers.end(), [&] { return 1 + random() % 99; });
        std::vector<unsigned> gold;
        std::copy_if(numbers.begin(), numbers.end(), std::back_inserter(gold),
                     [this](unsigned number) { return number % divisor_ == 0; });

        const course::DeviceBuffer<unsigned> in(numbers);
        course::DeviceBuffer<unsigned> out(n_);
        out.poison();
        const int count = keepMultiples(in.data(), out.data(), n_, divisor_);
        course::awaitSubmission("keepMultiples");
        std::vector<unsigned> kept = out.toHost();
        kept.resize(std::clamp(count, 0, n_));

        printFirst("in:", numbers);
        printFirst("kept:", kept);
        std::printf("Kept %d of %d numbers. The CPU finds %zu multiples of %u.\n", count, n_,
                    gold.size(), divisor_);
        const bool isRight = count == static_cast<int>(gold.size()) && kept == gold;
        if (!isRight) {
            std::puts("They are not the CPU's. Check the scan first, with make grade LAB=9.");
        }
        return isRight;
    }

private:
    int n_ = 100000;
    unsigned divisor_ = 3;
};

}  // namespace

int main(int argc, char** argv) {
    const course::LabInfo info = {9, "stream compaction",
                                  "Usage: make compact ARGS='[n [divisor]]'\n"
                                  "  keeps the multiples of divisor (default 3) among n seeded "
                                  "numbers from 1 to 99 (default 100000)"};
    CompactionProgram program;
    return course::runLab(info, program, argc, argv);
}
