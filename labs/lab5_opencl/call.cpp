// How the grader's runner calls lab 5.
#include "grader/runner/call.h"

#include "opencl/devices.h"
#include "vector_add_opencl.h"

bool grader::callOnHost(const int* sizes, float* const* buffers) {
    vectorAddOpenCL(opencl::defaultDevice().id, buffers[0], buffers[1], buffers[2], sizes[0]);
    return true;
}
