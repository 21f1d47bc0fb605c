// Lab 4's contract. A cartesian point is (x, y). A polar one is (magnitude, degrees), where the
// angle runs anticlockwise from the x axis, from -180 to 180, and the origin's angle is 0.
//
// n is at least 1, and both pointers are to device memory, from cudaMalloc. `in` may equal `out`.
// If it does not, `out` holds garbage on entry and `in` must stay unchanged.
#pragma once

#include "runtime/prelude.h"

void launchCartesianToPolar(const float2* in, float2* out, int n);

void launchPolarToCartesian(const float2* in, float2* out, int n);
