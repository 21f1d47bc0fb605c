// How the grader's runner calls lab 3.
#include "grader/runner/call.h"

#include "matrix_multiply.h"

// Null when the submission leaves it out.
[[gnu::weak]] void matrixMultiply(Matrix m, Matrix n, Matrix p);

namespace {

void multiplyWith(void (*multiply)(Matrix, Matrix, Matrix), const int* sizes,
                  float* const* buffers) {
    const int height = sizes[0];
    const int inner = sizes[1];
    const int width = sizes[2];
    multiply({height, inner, buffers[0]}, {inner, width, buffers[1]}, {height, width, buffers[2]});
}

}  // namespace

void grader::callOnDevice(const int* sizes, float* const* buffers) {
    multiplyWith(launchMatrixMultiply, sizes, buffers);
}

bool grader::callOnHost(const int* sizes, float* const* buffers) {
    if (matrixMultiply != nullptr) {
        multiplyWith(matrixMultiply, sizes, buffers);
    }
    return matrixMultiply != nullptr;
}
