// The ./lab2 program: times launchScalarProducts on seeded inputs and checks it against gold.
#include <cstdio>
#include <string>
#include <vector>

#include "gold.h"
#include "runtime/comparison.h"
#include "runtime/cuda_error.h"
#include "runtime/device_buffer.h"
#include "runtime/inputs.h"
#include "runtime/lab_program.h"
#include "runtime/timers.h"
#include "scalar_products.h"

namespace {

const course::LabInfo kInfo = {2, "scalar products",
                               "Usage: ./lab2 [vectors elements]\n"
                               "  vectors   pairs of vectors (default 256)\n"
                               "  elements  elements in each vector (default 4096)"};

struct DeviceRun {
    std::vector<float> results;
    double kernelMs = 0;
};

class ScalarProductsProgram : public course::LabProgram {
public:
    void readArguments(const course::Arguments& arguments) override {
        const auto& operands = arguments.operands;
        if (operands.empty()) {
            return;
        }
        if (operands.size() != 2) {
            throw course::UsageError("Give both sizes, or neither.");
        }
        vectorCount_ = course::parseSize(operands[0], "vectors");
        elementCount_ = course::parseSize(operands[1], "elements");
        if (totalElements() > course::kMaxVectorElements) {
            throw course::UsageError("vectors x elements is " + std::to_string(totalElements()) +
                                     ". It must be at most " +
                                     std::to_string(course::kMaxVectorElements) + ".");
        }
    }

    bool run() override {
        std::printf("Vectors:     %d pairs of %d elements\n", vectorCount_, elementCount_);
        return checkFractions() && checkWholeNumbers();
    }

private:
    std::size_t totalElements() const {
        return static_cast<std::size_t>(vectorCount_) * elementCount_;
    }

    DeviceRun runOnDevice(const std::vector<float>& a, const std::vector<float>& b) const {
        const course::DeviceBuffer<float> deviceA(a);
        const course::DeviceBuffer<float> deviceB(b);
        course::DeviceBuffer<float> results(vectorCount_);
        results.poison();

        course::EventTimer timer;
        launchScalarProducts(deviceA.data(), deviceB.data(), results.data(), vectorCount_,
                             elementCount_);
        timer.stop();
        course::awaitSubmission("launchScalarProducts");
        return {results.toHost(), timer.milliseconds()};
    }

    bool checkFractions() const {
        const std::vector<float> a = course::randomFractions(totalElements(), 1);
        const std::vector<float> b = course::randomFractions(totalElements(), 2);
        const std::vector<double> gold = lab2::computeGold(a, b, vectorCount_, elementCount_);

        const DeviceRun run = runOnDevice(a, b);

        // No term is negative, so gold is its own magnitude.
        const course::Comparison comparison =
            course::compare(run.results, gold, gold, course::Tolerance(elementCount_));
        if (!comparison.nothingWritten()) {
            std::printf("Kernel time: %.4f ms\n", run.kernelMs);
            std::printf("L1 error:    %.2e\n", course::l1Error(run.results, gold));
        }
        return course::report(comparison, "results");
    }

    // The rounding allowed in a long sum could hide a lost element. Here there is none to allow
    // for.
    bool checkWholeNumbers() const {
        std::puts("Running again on whole numbers, where every sum must be exact.");
        const std::vector<float> a = course::randomWholeNumbers(vectorCount_, elementCount_, 3);
        const std::vector<float> b = course::randomWholeNumbers(vectorCount_, elementCount_, 4);
        const std::vector<double> gold = lab2::computeGold(a, b, vectorCount_, elementCount_);
        return course::report(course::compareExactly(runOnDevice(a, b).results, gold), "results");
    }

    int vectorCount_ = 256;
    int elementCount_ = 4096;
};

}  // namespace

int main(int argc, char** argv) {
    ScalarProductsProgram program;
    return course::runLab(kInfo, program, argc, argv);
}
