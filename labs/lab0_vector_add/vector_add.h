// Lab 0's contract: c[i] = a[i] + b[i] for every i below n.
// n is at least 1, c holds garbage on entry, and a and b must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// All three point to device memory, from cudaMalloc.
void launchVectorAdd(const float* a, const float* b, float* c, int n);

// All three point to host memory: allocate, copy in, launch, copy back and free.
void vectorAdd(const float* a, const float* b, float* c, int n);
