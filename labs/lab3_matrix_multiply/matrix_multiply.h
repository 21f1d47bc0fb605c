// Lab 3's contract: P = M * N, for any shapes with m.width == n.height.
// P is m.height by n.width. Every size is at least 1, P holds garbage on entry, and M and N must
// stay unchanged.
#pragma once

#include "runtime/prelude.h"

// Dense and row-major: the element at (row, column) is elements[row * width + column].
struct Matrix {
    int height, width;
    float* elements;
};

// The elements of all three are in device memory, from cudaMalloc.
void launchMatrixMultiply(Matrix m, Matrix n, Matrix p);

// The elements of all three are in host memory: allocate, copy in, launch, copy back and free.
void matrixMultiply(Matrix m, Matrix n, Matrix p);
