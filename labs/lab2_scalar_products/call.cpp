// How the grader's runner calls lab 2.
#include "grader/runner/call.h"

#include "scalar_products.h"

void grader::callOnDevice(const int* sizes, float* const* buffers) {
    launchScalarProducts(buffers[0], buffers[1], buffers[2], sizes[0], sizes[1]);
}
