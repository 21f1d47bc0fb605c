// What CUDA_CHECK throws. It stands apart from check.h to keep the standard library's headers out
// of the student's file.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace course {

class CudaError : public std::runtime_error {
public:
    // `where` finishes the sentence, as in "at vector_add.cu:12".
    CudaError(cudaError_t status, const std::string& where);
};

// Waits for whatever the student's `function` started, and throws any error it left unchecked.
void awaitSubmission(const char* function);

}  // namespace course
