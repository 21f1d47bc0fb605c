// Hopper's programmatic dependent launch, for a call that is made of two kernels.
//
// A kernel usually starts only when the one before has ended, and starting takes time. An early
// launch may start as soon as every block of the one before has allowed it. It must then wait for
// that kernel's results itself. On other GPUs, the launch is an ordinary one.
#pragma once

#include "tensor_maps.cuh"

__device__ inline void allowEarlyLaunch() {
#if __CUDA_ARCH__ == 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// A kernel that is launched early calls this before it touches global memory.
__device__ inline void awaitKernelBefore() {
#if __CUDA_ARCH__ == 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// In place of kernel<<<blocks, threads>>>(arguments...).
template <typename Kernel, typename... Arguments>
void launchEarly(Kernel kernel, dim3 blocks, dim3 threads, Arguments... arguments) {
    cudaLaunchAttribute early = {};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {};
    launch.gridDim = blocks;
    launch.blockDim = threads;
    launch.attrs = &early;
    launch.numAttrs = runsAsHopper(kernel) ? 1 : 0;
    CUDA_CHECK(cudaLaunchKernelEx(&launch, kernel, arguments...));
}
