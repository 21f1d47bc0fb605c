#include "runtime/device_buffer.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <type_traits>

#include "runtime/cuda_error.h"

using Catch::Matchers::ContainsSubstring;
using course::DeviceBuffer;

static_assert(!std::is_copy_constructible_v<DeviceBuffer<float>>);
static_assert(!std::is_copy_assignable_v<DeviceBuffer<float>>);

TEST_CASE("A device buffer keeps its values when its first owner is gone", "[runtime][buffer]") {
    const std::vector<int> values = {3, -1, 4};
    const DeviceBuffer<int> moved = [&] {
        DeviceBuffer<int> first(values);
        return DeviceBuffer<int>(std::move(first));
    }();
    CHECK(moved.bytes() == 12);
    CHECK(moved.toHost() == values);
}

TEST_CASE("Poison fills the whole buffer", "[runtime][buffer]") {
    DeviceBuffer<float> buffer(std::vector<float>(5, 1.0F));
    buffer.poison();
    const std::vector<float> values = buffer.toHost();
    CHECK(std::count_if(values.begin(), values.end(), course::isPoison) == 5);
}

TEST_CASE("CUDA_CHECK names the error and the caller's line", "[runtime][check]") {
    CHECK_NOTHROW(CUDA_CHECK(cudaSuccess));

    const std::string place = "device_buffer_test.cpp:" + std::to_string(__LINE__ + 1);
    const auto fail = [] { CUDA_CHECK(cudaErrorMemoryAllocation); };
    CHECK_THROWS_AS(fail(), course::CudaError);
    CHECK_THROWS_WITH(fail(),
                      ContainsSubstring("cudaErrorMemoryAllocation") && ContainsSubstring(place));
}

TEST_CASE("An unusable GPU is not blamed on a kernel", "[runtime][check]") {
    for (const auto& [status, cause] :
         {std::pair(cudaErrorNoKernelImageForDevice, "too old for the toolkit"),
          std::pair(cudaErrorInsufficientDriver, "CUDA 12 needs 525"),
          std::pair(cudaErrorUnsupportedPtxVersion, "older than the toolkit"),
          std::pair(cudaErrorDevicesUnavailable, "hidden, taken or not ready")}) {
        CHECK_THAT(course::CudaError(status, "here").what(),
                   ContainsSubstring(cause) && !ContainsSubstring("launch before"));
    }
}
