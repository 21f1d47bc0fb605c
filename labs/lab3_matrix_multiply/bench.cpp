// Lab 3's part of `make bench`: square products, beside cuBLAS.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "bench/benchmark.h"
#include "bench/cublas_handle.h"
#include "matrix_multiply.h"
#include "runtime/device_buffer.h"
#include "runtime/inputs.h"

namespace {

// Signs that cancel, as in real data: uniform in [-1, 1).
std::vector<float> randomSigned(std::size_t count, std::uint32_t seed) {
    std::vector<float> values = course::randomFractions(count, seed);
    for (float& value : values) {
        value = 2 * value - 1;
    }
    return values;
}

std::vector<double> absoluteValues(const std::vector<float>& values) {
    std::vector<double> result(values.size());
    std::transform(values.begin(), values.end(), result.begin(),
                   [](float value) { return std::abs(value); });
    return result;
}

void copyIn(course::DeviceBuffer<float>& buffer, const std::vector<float>& values) {
    CUDA_CHECK(cudaMemcpy(buffer.data(), values.data(), buffer.bytes(), cudaMemcpyHostToDevice));
}

class SquareProduct : public course::Problem {
public:
    SquareProduct(course::CublasHandle cublas, int side)
        : cublas_(std::move(cublas)), side_(side) {}

    std::string size() const override {
        const std::string side = std::to_string(side_);
        return side + "x" + side + "x" + side;
    }

    // A multiply and an add for each term of each element, in units of 10^12.
    double work() const override { return 2e-12 * side_ * side_ * side_; }

    void run(void* launch) override {
        reinterpret_cast<decltype(&launchMatrixMultiply)>(launch)(
            {side_, side_, m_.data()}, {side_, side_, n_.data()}, {side_, side_, p_.data()});
    }

    // cuBLAS reads by columns, so it sees every matrix transposed, and N' * M' is P'.
    void runPeer() override {
        const float one = 1;
        const float zero = 0;
        course::checkCublas(cublasSgemm(cublas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, side_, side_,
                                        side_, &one, n_.data(), side_, m_.data(), side_, &zero,
                                        p_.data(), side_));
    }

    // N * M is as different from M * N as any other product.
    void loadWarmUpInputs() override {
        copyIn(m_, hostN_);
        copyIn(n_, hostM_);
    }

    void loadCheckedInputs() override {
        copyIn(m_, hostM_);
        copyIn(n_, hostN_);
        p_.poison();
    }

    course::Accuracy accuracy() const override {
        const std::vector<float> p = p_.toHost();
        return {course::compare(p, gold_, magnitudes_, course::Tolerance(side_)),
                course::l1Error(p, gold_)};
    }

private:
    // At these sizes computeGold would keep the CPU busy for minutes.
    std::vector<double> productInDouble(const std::vector<double>& hostM,
                                        const std::vector<double>& hostN) const {
        const course::DeviceBuffer<double> m(hostM);
        const course::DeviceBuffer<double> n(hostN);
        course::DeviceBuffer<double> p(count_);
        const double one = 1;
        const double zero = 0;
        course::checkCublas(cublasDgemm(cublas_.get(), CUBLAS_OP_N, CUBLAS_OP_N, side_, side_,
                                        side_, &one, n.data(), side_, m.data(), side_, &zero,
                                        p.data(), side_));
        return p.toHost();
    }

    course::CublasHandle cublas_;
    int side_;
    std::size_t count_ = static_cast<std::size_t>(side_) * side_;
    std::vector<float> hostM_ = randomSigned(count_, 1);
    std::vector<float> hostN_ = randomSigned(count_, 2);
    std::vector<double> gold_ =
        productInDouble({hostM_.begin(), hostM_.end()}, {hostN_.begin(), hostN_.end()});
    std::vector<double> magnitudes_ =
        productInDouble(absoluteValues(hostM_), absoluteValues(hostN_));
    course::DeviceBuffer<float> m_{count_};
    course::DeviceBuffer<float> n_{count_};
    course::DeviceBuffer<float> p_{count_};
};

}  // namespace

course::Benchmark course::makeBenchmark() {
    Benchmark benchmark;
    benchmark.lab = 3;
    benchmark.title = "matrix multiply";
    benchmark.unit = "TFLOP/s";
    benchmark.peer = "cuBLAS SGEMM";
    benchmark.peerVersion = cublasVersion();
    benchmark.launchSymbol = "_Z20launchMatrixMultiply6MatrixS_S_";

    // Too few tiles to fill a large GPU; whole tiles; and ragged tiles with unaligned rows.
    const CublasHandle cublas = makeCublasHandle();
    for (const int side : {1024, 4096, 4097}) {
        benchmark.problems.push_back(std::make_unique<SquareProduct>(cublas, side));
    }
    return benchmark;
}
