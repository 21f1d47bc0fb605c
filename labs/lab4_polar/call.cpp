// How the grader's runner calls lab 4.
#include "grader/runner/call.h"

#include "functions.h"
#include "polar.h"
#include "runtime/device_buffer.h"

void grader::callOnDevice(const int* sizes, float* const* buffers) {
    const int n = sizes[0];
    const auto* in = reinterpret_cast<const float2*>(buffers[0]);
    auto* out = reinterpret_cast<float2*>(buffers[1]);
    if (sizes[1] == lab4::kToPolar) {
        launchCartesianToPolar(in, out, n);
    } else if (sizes[1] == lab4::kBack) {
        launchPolarToCartesian(in, out, n);
    } else {
        course::DeviceBuffer<float2> polar(n);
        polar.poison();
        CUDA_CHECK(cudaDeviceSynchronize());
        launchCartesianToPolar(in, polar.data(), n);
        CUDA_CHECK(cudaDeviceSynchronize());
        launchPolarToCartesian(polar.data(), out, n);
        CUDA_CHECK(cudaDeviceSynchronize());
    }
}
