// Lab 1's contract: *result = a[0] * b[0] + ... + a[n - 1] * b[n - 1].
// n is at least 1, *result holds garbage on entry, and a and b must stay unchanged.
#pragma once

#include "runtime/prelude.h"

// All three point to device memory, from cudaMalloc.
void launchDotProduct(const float* a, const float* b, float* result, int n);
