#include "runtime/cuda_error.h"

#include <string>

#include "runtime/check.h"

namespace course {

CudaError::CudaError(cudaError_t status, const char* file, int line)
    : std::runtime_error(std::string("CUDA reported \"") + cudaGetErrorString(status) + "\" (" +
                         cudaGetErrorName(status) + ") at " + file + ":" + std::to_string(line)),
      status_(status) {}

void failCudaCall(cudaError_t status, const char* file, int line) {
    throw CudaError(status, file, line);
}

}  // namespace course
