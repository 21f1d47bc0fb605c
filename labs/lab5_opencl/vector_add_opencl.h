// Lab 5's contract: c[i] = a[i] + b[i] for every i below n, worked out by a kernel on `device`.
// n is at least 1, c holds garbage on entry, and a and b must stay unchanged.
#pragma once

#include "opencl/check.h"

// All three point to host memory, and c must be complete when the function returns.
void vectorAddOpenCL(cl_device_id device, const float* a, const float* b, float* c, int n);
