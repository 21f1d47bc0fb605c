// How the grader's runner calls lab 0.
#include "grader/runner/call.h"

#include "vector_add.h"

// Null when the submission leaves it out.
[[gnu::weak]] void vectorAdd(const float* a, const float* b, float* c, int n);

void grader::callOnDevice(const int* sizes, float* const* buffers) {
    launchVectorAdd(buffers[0], buffers[1], buffers[2], sizes[0]);
}

bool grader::callOnHost(const int* sizes, float* const* buffers) {
    if (vectorAdd != nullptr) {
        vectorAdd(buffers[0], buffers[1], buffers[2], sizes[0]);
    }
    return vectorAdd != nullptr;
}
