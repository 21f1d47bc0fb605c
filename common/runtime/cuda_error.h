// What CUDA_CHECK throws. It stands apart from check.h to keep the standard library's headers out
// of the student's file.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

namespace course {

class CudaError : public std::runtime_error {
public:
    CudaError(cudaError_t status, const char* file, int line);

    cudaError_t status() const { return status_; }

private:
    cudaError_t status_;
};

}  // namespace course
