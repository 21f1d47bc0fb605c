// The kernel uses a name that it never declares, and no status is checked.
#include "vector_add_opencl.h"

const char* kernelSource = R"(
__kernel void vectorAdd(__global float* c) {
    c[nowhere] = 0;
}
)";

void vectorAddOpenCL(cl_device_id device, const float* /*a*/, const float* /*b*/, float* /*c*/,
                     int /*n*/) {
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &kernelSource, nullptr, nullptr);
    clBuildProgram(program, 1, &device, "", nullptr, nullptr);
    clCreateKernel(program, "vectorAdd", nullptr);
    clReleaseProgram(program);
    clReleaseContext(context);
}
