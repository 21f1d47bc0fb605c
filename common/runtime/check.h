// CUDA_CHECK(call): ends the run, naming the file and line, when a CUDA call fails.
//
//     CUDA_CHECK(cudaMalloc(&pointer, bytes));
//
// A launch returns nothing, so ask for its error on the next line:
//
//     kernel<<<blocks, threads>>>(pointer);
//     CUDA_CHECK(cudaGetLastError());
#pragma once

#include <cuda_runtime.h>

namespace course {

// Throws a CudaError (runtime/cuda_error.h), which the lab program reports.
[[noreturn]] void failCudaCall(cudaError_t status, const char* file, int line);

}  // namespace course

// Most CUDA programs write this as a macro, to get at __FILE__ and __LINE__. Here it is a function
// template, so that a CUDA_CHECK of your own, macro or function, takes its place without a clash.
#ifndef CUDA_CHECK
template <typename = void>
// NOLINTNEXTLINE(readability-identifier-naming)
void CUDA_CHECK(cudaError_t status, const char* file = __builtin_FILE(),
                int line = __builtin_LINE()) {
    if (status != cudaSuccess) {
        course::failCudaCall(status, file, line);
    }
}
#endif
