// Lab 5: lab 0's c = a + b, in OpenCL.
// The handout is labs/lab5_opencl/README.md.
#include "vector_add_opencl.h"

// The kernel is text, in the language OpenCL C. It is compiled when the program runs.
const char* kernelSource = R"(
__kernel void vectorAdd(__global const float* a, __global const float* b, __global float* c, int n) {
    // TODO 1: Find this work-item's element, and add it if it exists.

    // End of TODO 1.
}
)";

// a, b and c point to host memory. Put CL_CHECK around every status.
void vectorAddOpenCL(cl_device_id device, const float* a, const float* b, float* c, int n) {
    // TODO 2: Make a context for the device, and a command queue in it.

    // End of TODO 2.

    // TODO 3: Make three buffers, and write a and b into theirs.

    // End of TODO 3.

    // TODO 4: Make a program from kernelSource, build it, and take the kernel from it by name.

    // End of TODO 4.

    // TODO 5: Set the kernel's four arguments, and launch it with enough work-items for any n.

    // End of TODO 5.

    // TODO 6: Read the result into c, and wait until it is there.

    // End of TODO 6.

    // TODO 7: Release everything that you made.

    // End of TODO 7.
}
