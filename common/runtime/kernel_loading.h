#pragma once

#include <cuda_runtime.h>

namespace course {

// Loads each of this program's kernels onto the current device, and returns the first error.
// CUDA would otherwise wait for a kernel's first launch, both to spend the time and to find out
// that the program holds no code which this GPU and driver can run.
cudaError_t loadKernels();

}  // namespace course
