#include "runtime/cuda_error.h"

#include "runtime/check.h"
#include "runtime/submission.h"

namespace course {
namespace {

const char* adviceFor(cudaError_t status) {
    switch (status) {
        case cudaErrorInvalidValue:
        case cudaErrorInvalidConfiguration:
            return "Check the pointers, sizes and direction of a copy.\n"
                   "A launch needs at least one block, at most 65,535 along y and z, and at most "
                   "1024 threads in each.";
        case cudaErrorIllegalAddress:
        case cudaErrorMisalignedAddress:
            return "The fault is in a kernel launched before that point: check its indices, and "
                   "that it was given device pointers.";
        case cudaErrorMemoryAllocation:
            return "Check the number of bytes asked for, or try a smaller size.";
        case cudaErrorNoKernelImageForDevice:
            return "That is no fault of any kernel: this build has no code for this GPU, which may "
                   "be too old for the toolkit.\n"
                   "CUDA 13 needs capability 7.5, and CUDA 12 needs 5.0. `make doctor` compares "
                   "them, NVCC=path chooses a toolkit, and LAB_DEVICE=sim does without the GPU.";
        case cudaErrorInsufficientDriver:
        case cudaErrorCallRequiresNewerDriver:
        case cudaErrorUnsupportedPtxVersion:
        case cudaErrorCompatNotSupportedOnDevice:
            return "That is no fault of any kernel: the driver is missing, or older than the "
                   "toolkit.\n"
                   "CUDA 13 needs driver 580, and CUDA 12 needs 525. `make doctor` compares them, "
                   "NVCC=path chooses a toolkit, and LAB_DEVICE=sim does without the GPU.";
        case cudaErrorNoDevice:
        case cudaErrorDevicesUnavailable:
        case cudaErrorSystemDriverMismatch:
        case cudaErrorSystemNotReady:
        case cudaErrorStubLibrary:
            return "That is no fault of any kernel: the GPU is hidden, taken or not ready.\n"
                   "Check nvidia-smi and CUDA_VISIBLE_DEVICES. LAB_DEVICE=sim does without it.";
        default:
            return "A kernel's error shows at a later call, so look at the launch before it too.";
    }
}

}  // namespace

CudaError::CudaError(cudaError_t status, const std::string& where)
    : std::runtime_error(std::string("CUDA reported \"") + cudaGetErrorString(status) + "\" (" +
                         cudaGetErrorName(status) + ") " + where + ".\n" + adviceFor(status)) {}

void failCudaCall(cudaError_t status, const char* file, int line) {
    throw CudaError(status, std::string("at ") + file + ":" + std::to_string(line));
}

void awaitSubmission(const char* function) {
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) {
        status = cudaDeviceSynchronize();
    }
    if (status != cudaSuccess) {
        throw CudaError(status, std::string("after ") + function + " in " +
                                    std::string(submissionPath()) + " returned");
    }
}

}  // namespace course
