// The ./lab0 program: runs vectorAdd on seeded inputs and checks it against gold.
#include <cstdio>
#include <vector>

#include "gold.h"
#include "runtime/comparison.h"
#include "runtime/cuda_error.h"
#include "runtime/inputs.h"
#include "runtime/lab_program.h"
#include "runtime/poison.h"
#include "vector_add.h"

namespace {

constexpr course::LabInfo kInfo = {0, "vector add",
                                   "Usage: ./lab0 [n [quiet]]\n"
                                   "  n      elements in each vector (default 10)\n"
                                   "  quiet  any second argument: do not print the vectors"};

void printVector(const char* label, const std::vector<float>& values) {
    std::printf("%-7s", label);
    for (const float value : values) {
        std::printf(" %.4f", value);
    }
    std::printf("\n");
}

class VectorAddProgram : public course::LabProgram {
public:
    void readArguments(const course::Arguments& arguments) override {
        const auto& operands = arguments.operands;
        if (operands.size() > 2) {
            throw course::UsageError("Too many arguments.");
        }
        if (!operands.empty()) {
            n_ = course::parseSize(operands[0], "n");
        }
        quiet_ = operands.size() == 2;
    }

    bool run() override {
        std::printf("Elements: %d\n", n_);
        const std::vector<float> a = course::randomFractions(n_, 1);
        const std::vector<float> b = course::randomFractions(n_, 2);
        const std::vector<double> gold = lab0::computeGold(a, b);

        std::vector<float> c = course::poisonedFloats(n_);
        vectorAdd(a.data(), b.data(), c.data(), n_);
        course::awaitSubmission("vectorAdd");

        // An element is rounded once. No input is negative, so gold is its own magnitude.
        const course::Comparison comparison = course::compare(c, gold, gold, course::Tolerance(1));
        if (!quiet_ && !comparison.nothingWritten()) {
            printVector("A:", a);
            printVector("B:", b);
            printVector("Result:", c);
        }
        return course::report(comparison, "c");
    }

private:
    int n_ = 10;
    bool quiet_ = false;
};

}  // namespace

int main(int argc, char** argv) {
    VectorAddProgram program;
    return course::runLab(kInfo, program, argc, argv);
}
