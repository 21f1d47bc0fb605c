// What tests/sim/programs cannot state about the tensor cores: counters, and the choice of
// capability.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "sim/simulate.h"

namespace {

using Catch::Matchers::ContainsSubstring;

nlohmann::json launchOf(const char* program, const char* name) {
    return test::simulate({test::caseProgram(program), name}).report.at("launches").at(0);
}

// Rung 9 of lab 3 on ragged sizes. It prints the largest error, against sums in double.
constexpr const char* kRungSource = R"(
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include "9_tensor_cores.cu"
void course::failCudaCall(cudaError_t, const char*, int) { std::abort(); }
Matrix filled(int height, int width) {
    Matrix matrix{};
    matrix.height = height;
    matrix.width = width;
    cudaMallocManaged(&matrix.elements, sizeof(float) * height * width);
    for (int i = 0; i < height * width; ++i) matrix.elements[i] = std::sin(i * 0.37f + width);
    return matrix;
}
int main() {
    const Matrix m = filled(257, 259), n = filled(259, 256), p = filled(257, 256);
    launchMatrixMultiply(m, n, p);
    cudaDeviceSynchronize();
    double worst = 0;
    for (int i = 0; i < p.height * p.width; ++i) {
        double sum = -p.elements[i];
        for (int k = 0; k < m.width; ++k)
            sum += double(m.elements[i / p.width * m.width + k]) * n.elements[k * n.width + i % p.width];
        worst = std::abs(sum) <= worst ? worst : std::abs(sum);
    }
    std::printf("%g", worst);
    for (const Matrix& matrix : {m, n, p}) cudaFree(matrix.elements);
})";

// It has PTX for two capabilities, and links the driver.
constexpr const char* kChoiceSource = R"(
#include <cuda.h>
#include <cstdio>
__global__ void say() {
#ifdef __CUDA_ARCH__
    printf(" %d", __CUDA_ARCH__);
#endif
}
int main() {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    CUtensorMap map;
    const cuuint64_t size = 64;
    const cuuint32_t box = 16, step = 1;
    void* tensor = nullptr;
    cudaMalloc(&tensor, size);
    printf("%d %d", properties.major,
           cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, tensor, &size, &size, &box,
                                  &step, {}, {}, {}, {}));
    say<<<1, 1>>>();
    cudaFree(tensor);
})";

}  // namespace

TEST_CASE("A tile counts as whole requests, and a multiply as all its FLOPs", "[sim][tiles]") {
    const nlohmann::json staged = launchOf("correct_tensor", "mma-with-ldmatrix-and-cp-async");
    CHECK(staged.at("flops") == 2 * 32 * 16 * 80);
    CHECK(staged.at("shared_load_requests") == 2 * 2 * 5);  // ldmatrix, warps and steps
    CHECK(staged.at("shared_load_conflicts") == 0);

    const nlohmann::json piped = launchOf("correct_hopper", "wgmma-fed-by-tensor-copies");
    CHECK(piped.at("flops") == 2 * 128 * 8 * 384);
    CHECK(piped.at("global_load_bytes") == 2 * (100 * 328 + 2 * 328 * 8));  // none outside
    CHECK(piped.at("barriers") == 2);
}

TEST_CASE("The advice on a tile's bank conflicts keeps its rows aligned", "[sim][tiles]") {
    const nlohmann::json launch = launchOf("correct_tensor", "wmma-from-an-unpadded-tile");
    CHECK(launch.at("flops") == 2 * 64 * 64 * 64);
    CHECK_THAT(launch.at("advice").dump(), ContainsSubstring("Pad each row of the tile by 8"));
}

TEST_CASE("Lab 3's rung for tensor cores runs on them, as exactly as floats", "[sim][tiles]") {
    const test::ScratchDir scratch;
    const std::string root = test::repositoryRoot();
    const test::Simulation run = test::simulate(
        {"-gencode=arch=compute_90a,code=compute_90a", "-O2", "-I" + root + "/common",
         "-I" + root + "/labs/lab3_matrix_multiply",
         "-I" + root + "/solutions/lab3_matrix_multiply", scratch.write("rung.cu", kRungSource)});
    INFO(run.outcome.err);
    CHECK(run.report.at("findings").empty());
    CHECK(run.report.at("launches").back().at("kernel") == "tensorKernel");
    // With TF32 alone, one product would be off by more than this.
    CHECK(std::stod(run.outcome.out) < 1e-4);
}

TEST_CASE("A program for two capabilities gets 8.0 unless it asks for 9.0", "[sim][tiles]") {
    const test::ScratchDir scratch;
    const std::string program = scratch.path() / "choice";
    const test::Outcome build = test::run(
        {test::buildDir() / "sim/simrun", "--build", "nvcc",
         "-gencode=arch=compute_80,code=compute_80", "-gencode=arch=compute_90a,code=compute_90a",
         scratch.write("choice.cu", kChoiceSource), "-o", program, "-L",
         test::buildDir() / "sim/driver", "-l:libcuda.so.1"});
    INFO(build.err);
    REQUIRE(build.status == 0);
    const auto runAs = [&](const char* capability) {
        return test::simulate({program}, {{"LAB_SIM_CAPABILITY", capability}}).outcome;
    };
    CHECK(runAs("").out == "8 0 800");
    CHECK(runAs("9.0").out == "9 0 900");
    CHECK(runAs("9.0").status == 0);
    CHECK_THAT(runAs("10.0").err, ContainsSubstring("only 8.0 or 9.0"));
}
