// How the grader's runner calls lab 1.
#include "grader/runner/call.h"

#include "dot_product.h"

void grader::callOnDevice(const int* sizes, float* const* buffers) {
    launchDotProduct(buffers[0], buffers[1], buffers[2], sizes[0]);
}
